/* picolibc's freopen refuses the console's streams without setting errno. The linker's --wrap puts this
 * before it, or before an application's own, so it changes nothing else. */
#include <errno.h>
#include <stdio.h>

FILE *__real_freopen(const char *path, const char *mode, FILE *stream);

FILE *__wrap_freopen(const char *path, const char *mode, FILE *stream)
{
    int before = errno;
    errno = ENOSYS;
    FILE *reopened = __real_freopen(path, mode, stream);
    if (reopened && errno == ENOSYS)
        errno = before;
    return reopened;
}
