/* Lines of any length. */
#include "library.h"
#include <stdio.h>
#include <stdlib.h>

#if PATINA_POSIX_LACKS_GETLINE_

#define FIRST_SIZE 64

static bool grow(char **line, size_t *size)
{
    size_t larger = *size < FIRST_SIZE ? FIRST_SIZE : 2 * *size;
    char *moved = realloc(*line, larger);
    if (moved) {
        *line = moved;
        *size = larger;
    }
    return moved;
}

ssize_t getdelim(char **line, size_t *size, int delimiter, FILE *stream)
{
    if (!line || !size)
        return with_errno(-EINVAL);
    if (!*line)
        *size = 0;
    size_t length = 0;
    for (int byte = EOF; byte != (unsigned char)delimiter;) {
        if (length + 2 > *size && !grow(line, size))
            return with_errno(-ENOMEM);
        byte = getc(stream);
        if (byte == EOF)
            break;
        (*line)[length++] = (char)byte;
    }
    (*line)[length] = '\0';
    return length ? (ssize_t)length : -1;
}

ssize_t getline(char **line, size_t *size, FILE *stream) { return getdelim(line, size, '\n', stream); }

#endif
