/* picolibc 1.8's fgets drops a last line that has no newline, and its positions forget a character that was
 * put back, as scanf does after each number. Later versions have neither fault. */
#include <errno.h>
#include <libc/libc.h>
#include <stdio.h>
#include <sys/types.h>

#if __PICOLIBC__ * 10000 + __PICOLIBC_MINOR__ * 100 + __PICOLIBC_PATCHLEVEL__ <= 10800

WEAK char *(fgets)(char *restrict line, int size, FILE *restrict stream)
{
    int length = 0, character = 0;
    while (length < size - 1 && character != '\n' && (character = getc(stream)) != EOF)
        line[length++] = (char)character;
    if (size <= 0 || (character == EOF && (length == 0 || !feof(stream))))
        return NULL;
    line[length] = '\0';
    return line;
}

static off_t seek_stream(FILE *stream, off_t offset, int whence)
{
    const struct __file_ext *extended = (struct __file_ext *)stream;
    if ((stream->flags & __SEXT) && extended->seek)
        return extended->seek(stream, offset, whence);
    errno = ESPIPE;
    return -1;
}

WEAK long ftell(FILE *stream)
{
    off_t position = seek_stream(stream, 0, SEEK_CUR);
    return position < 0 ? -1 : position - (position > 0 && stream->unget);
}

WEAK int fseek(FILE *stream, long offset, int whence)
{
    if (seek_stream(stream, offset - (whence == SEEK_CUR && stream->unget), whence) < 0)
        return -1;
    stream->flags &= ~__SEOF;
    stream->unget = 0;
    return 0;
}

WEAK off_t ftello(FILE *stream) { return ftell(stream); }
WEAK int fseeko(FILE *stream, off_t offset, int whence) { return fseek(stream, offset, whence); }

#endif
