/* A thread can be killed anywhere in a buffered stream, and is most likely to be in its callback. The
 * linker's --wrap puts these before picolibc's functions, so that the next thread can use the stream. */
#include <base/compiler.h>
#include <errno.h>
#include <stdio-bufio.h>

int __real___bufio_put(char byte, FILE *stream);
int __real___bufio_get(FILE *stream);
int __real___bufio_flush(FILE *stream);
int __real___bufio_close(FILE *stream);
off_t __real___bufio_seek(FILE *stream, off_t offset, int whence);
int __real___bufio_setvbuf(FILE *stream, char *buffer, int mode, size_t size);

/* picolibc 1.8 drops what it could not write, and leaves no trace for ferror. */
static int noting_failure(FILE *stream, int result)
{
    if (result < 0)
        stream->flags |= __SERR;
    return result;
}

int __wrap___bufio_flush(FILE *stream) { return noting_failure(stream, __real___bufio_flush(stream)); }

/* picolibc ignores what `close` returns, which says whether the file is safe. Only errno shows it. */
int __wrap___bufio_close(FILE *stream)
{
    int flushed = __real___bufio_flush(stream), before = errno;
    errno = 0;
    if (__real___bufio_close(stream) < 0 || errno)
        return EOF;
    errno = before;
    return flushed < 0 ? EOF : 0;
}

/* picolibc stores first and flushes then. If that flush was cut short, it would store past the end. */
int __wrap___bufio_put(char byte, FILE *stream)
{
    const struct __file_bufio *state = (struct __file_bufio *)stream;
    __bufio_lock(stream);
    int result = state->dir == __SWR && state->len >= state->size ? __bufio_flush(stream) : 0;
    if (result >= 0)
        result = __real___bufio_put(byte, stream);
    noting_failure(stream, result);
    __bufio_unlock(stream);
    return result;
}

/* picolibc counts the position itself, from 0. A descriptor may begin elsewhere, and may append. */
static void find_position(struct __file_bufio *state)
{
    int before = errno;
    off_t position = state->lseek ? state->lseek(state->fd, 0, SEEK_CUR) : -1;
    if (position >= 0)
        state->pos = position;
    errno = before;
}

/* Only while it reads, or after a seek, can the count be relied on. */
static int end_writing(FILE *stream)
{
    struct __file_bufio *state = (struct __file_bufio *)stream;
    int result = state->dir == __SWR ? __bufio_flush(stream) : 0;
    if (result >= 0 && (state->dir == __SWR || (state->dir != __SRD && state->pos == 0)))
        find_position(state);
    return result;
}

/* picolibc rewinds a used buffer and refills it then. If that were cut short, it would be read twice. */
int __wrap___bufio_get(FILE *stream)
{
    struct __file_bufio *state = (struct __file_bufio *)stream;
    __bufio_lock(stream);
    if (state->dir == __SRD && state->off >= state->len) {
        state->len = 0;
        thread_fence();
        state->off = 0;
    }
    int result = end_writing(stream) < 0 ? _FDEV_ERR : __real___bufio_get(stream);
    __bufio_unlock(stream);
    return result;
}

/* picolibc 1.8 returns with the lock held if its own flush fails. */
off_t __wrap___bufio_seek(FILE *stream, off_t offset, int whence)
{
    __bufio_lock(stream);
    off_t result = end_writing(stream);
    if (result >= 0)
        result = __real___bufio_seek(stream, offset, whence);
    __bufio_unlock(stream);
    return result;
}

/* It frees the old buffer before it has the new one. It has no callback, so a kill can wait for it. */
int __wrap___bufio_setvbuf(FILE *stream, char *buffer, int mode, size_t size)
{
    __bufio_lock(stream);
    __LIBC_LOCK();
    int result = __real___bufio_setvbuf(stream, buffer, mode, size);
    __LIBC_UNLOCK();
    __bufio_unlock(stream);
    return result;
}
