/* picolibc 1.8's fflush faults on the null pointer that stands for all streams. It keeps no list of them, so
 * this flushes the standard ones. The linker's --wrap puts it before picolibc's, or an application's own. */
#include <stdio.h>

int __real_fflush(FILE *stream);

int __wrap_fflush(FILE *stream)
{
#if __PICOLIBC__ * 10000 + __PICOLIBC_MINOR__ * 100 + __PICOLIBC_PATCHLEVEL__ <= 10800
    if (!stream)
        return __real_fflush(stdout) | __real_fflush(stderr);
#endif
    return __real_fflush(stream);
}
