/* Standard C that picolibc 1.8 declares and lacks. */
#include <libc/libc.h>
#include <stdio.h>

WEAK int fgetpos(FILE *stream, fpos_t *position)
{
    long offset = ftell(stream);
    if (offset < 0)
        return -1;
    *position = offset;
    return 0;
}

/* Its prototype differs between versions. */
WEAK int set_position(FILE *stream, const fpos_t *position) __asm__("fsetpos");
int set_position(FILE *stream, const fpos_t *position) { return fseek(stream, (long)*position, SEEK_SET); }
