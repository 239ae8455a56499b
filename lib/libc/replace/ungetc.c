/* picolibc 1.8's ungetc gives up if its strex fails, as it does after any interrupt. scanf then loses
 * a character. Later versions try again, and store the character differently. */
#include <libc/libc.h>
#include <base/compiler.h>
#include <stdio.h>

#if __PICOLIBC__ * 10000 + __PICOLIBC_MINOR__ * 100 + __PICOLIBC_PATCHLEVEL__ <= 10800

/* Tells a character that was put back from none. */
#define PUT_BACK 0x100

WEAK int ungetc(int character, FILE *stream)
{
    if (character == EOF || !(stream->flags & __SRD))
        return EOF;
    if (!REPLACE(stream->unget, 0, (unsigned char)character | PUT_BACK))
        return EOF;
    stream->flags &= ~__SEOF;
    return (unsigned char)character;
}

#endif
