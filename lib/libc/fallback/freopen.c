/* picolibc's freopen refuses the console's streams without setting errno, and in 1.8 it keeps a character
 * that was put back into the old file. The linker's --wrap puts this before it, or before an
 * application's own. */
#include <errno.h>
#include <stdio.h>

FILE *__real_freopen(const char *path, const char *mode, FILE *stream);

FILE *__wrap_freopen(const char *path, const char *mode, FILE *stream)
{
    int before = errno;
    errno = ENOSYS;
    FILE *reopened = __real_freopen(path, mode, stream);
    if (!reopened)
        return NULL;
    if (errno == ENOSYS)
        errno = before;
    if (reopened == stream)
        stream->unget = 0;
    return reopened;
}
