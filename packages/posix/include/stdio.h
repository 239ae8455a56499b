/* What picolibc 1.8 lacks. */
#pragma GCC system_header
#include_next <stdio.h>

#ifndef PATINA_POSIX_STDIO_H
#define PATINA_POSIX_STDIO_H

#define PATINA_POSIX_LACKS_GETLINE_                                                                          \
    (__PICOLIBC__ * 10000 + __PICOLIBC_MINOR__ * 100 + __PICOLIBC_PATCHLEVEL__ <= 10800)

#if PATINA_POSIX_LACKS_GETLINE_ && __POSIX_VISIBLE >= 200809
#include <sys/types.h>

__BEGIN_DECLS
ssize_t getdelim(char **line, size_t *size, int delimiter, FILE *stream);
ssize_t getline(char **line, size_t *size, FILE *stream);
__END_DECLS
#endif

#endif
