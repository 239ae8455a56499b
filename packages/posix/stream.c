/* picolibc keeps no list of its streams, so what `fopen` had buffered would be lost at `exit`. */
#include "descriptor.h"
#include <package.h>

#if USES_FILES_SERVER_H
#include "file.h"
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static FILE *streams[OPTION_DESCRIPTORS];

void patina_posix_forget_stream(int number) { STORE(streams[number], NULL); }

/* After the application's destructors, which may still print. */
__attribute__((destructor(101))) static void flush_streams(void)
{
    for (int number = 0; number < OPTION_DESCRIPTORS; number++) {
        FILE *stream = LOAD(streams[number]);
        if (stream)
            fflush(stream);
    }
}

FILE *fopen(const char *path, const char *mode)
{
    if (!*mode || !strchr("rwa", *mode)) {
        errno = EINVAL;
        return NULL;
    }
    bool does_both = strchr(mode, '+');
    int flags = does_both ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
    if (*mode != 'r')
        flags |= O_CREAT | (*mode == 'w' ? O_TRUNC : O_APPEND) | (strchr(mode, 'x') ? O_EXCL : 0);
    int number = open(path, flags, 0666);
    if (number < 0)
        return NULL;
    FILE *stream = fdopen(number, (char[]){*mode, does_both ? '+' : '\0', '\0'});
    if (!stream) {
        close(number);
        errno = ENOMEM;
        return NULL;
    }
    if (*mode == 'a')
        fseek(stream, 0, does_both ? SEEK_SET : SEEK_END);
    STORE(streams[number], stream);
    return stream;
}

#endif
