/* The table of descriptors, and the calls that work on every kind. */
#include "descriptor.h"
#include <fcntl.h>
#include <package.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const struct descriptor_kind reserved;

/* Guarded by the library's lock. A free entry has no kind. */
static struct descriptor table[OPTION_DESCRIPTORS] = {
    [STDIN_FILENO] = {.kind = &patina_posix_console, .flags = O_RDONLY},
    [STDOUT_FILENO] = {.kind = &patina_posix_console, .flags = O_WRONLY},
    [STDERR_FILENO] = {.kind = &patina_posix_console, .flags = O_WRONLY},
};

int patina_posix_reserve(void)
{
    patina_posix_lock();
    int number = 0;
    while (number < OPTION_DESCRIPTORS && table[number].kind)
        number++;
    if (number < OPTION_DESCRIPTORS)
        table[number].kind = &reserved;
    patina_posix_unlock();
    return number < OPTION_DESCRIPTORS ? number : -EMFILE;
}

int patina_posix_finish_opening(int result, const struct descriptor *opened)
{
    if (opened->number < 0)
        return with_errno(opened->number);
    struct descriptor *entry = &table[opened->number];
    patina_posix_lock();
    entry->flags = opened->flags & (O_ACCMODE | O_APPEND | O_NONBLOCK | O_SYNC);
    entry->closes_on_exec = opened->flags & O_CLOEXEC;
    entry->handle = opened->handle;
    STORE(entry->kind, result < 0 ? NULL : opened->kind);
    patina_posix_unlock();
    return with_errno(result < 0 ? result : opened->number);
}

static int find(int number, struct descriptor *descriptor, bool frees)
{
    if (number < 0 || number >= OPTION_DESCRIPTORS)
        return -EBADF;
    patina_posix_lock();
    *descriptor = table[number];
    descriptor->number = number;
    bool is_open = descriptor->kind && descriptor->kind != &reserved;
    if (is_open && frees)
        table[number].kind = NULL;
    patina_posix_unlock();
    return is_open ? 0 : -EBADF;
}

int patina_posix_look_up(int number, struct descriptor *descriptor)
{
    return find(number, descriptor, false);
}

int close(int number)
{
    struct descriptor it;
    int error = find(number, &it, true);
    return with_errno(error || !it.kind->close ? error : it.kind->close(&it));
}

static int find_for_transfer(int number, struct descriptor *it, int wrong_mode, off_t offset)
{
    int error = patina_posix_look_up(number, it);
    if (error)
        return error;
    if (offset != AT_POSITION && !it->kind->seek)
        return -ESPIPE;
    return (it->flags & O_ACCMODE) == wrong_mode ? -EBADF : 0;
}

static ssize_t read_at(int number, void *bytes, size_t size, off_t offset)
{
    struct descriptor it;
    int error = find_for_transfer(number, &it, O_WRONLY, offset);
    return with_errno(error ? error : it.kind->read(&it, bytes, countable(size), offset));
}

static ssize_t write_at(int number, const void *bytes, size_t size, off_t offset)
{
    struct descriptor it;
    int error = find_for_transfer(number, &it, O_RDONLY, offset);
    return with_errno(error ? error : it.kind->write(&it, bytes, countable(size), offset));
}

ssize_t read(int number, void *bytes, size_t size) { return read_at(number, bytes, size, AT_POSITION); }
ssize_t write(int number, const void *bytes, size_t size)
{
    return write_at(number, bytes, size, AT_POSITION);
}

ssize_t pread(int number, void *bytes, size_t size, off_t offset)
{
    return offset < 0 ? with_errno(-EINVAL) : read_at(number, bytes, size, offset);
}

ssize_t pwrite(int number, const void *bytes, size_t size, off_t offset)
{
    return offset < 0 ? with_errno(-EINVAL) : write_at(number, bytes, size, offset);
}

off_t lseek(int number, off_t offset, int whence)
{
    struct descriptor it;
    int error = patina_posix_look_up(number, &it);
    return with_errno(error ? error : it.kind->seek ? it.kind->seek(&it, offset, whence) : -ESPIPE);
}

int fsync(int number)
{
    struct descriptor it;
    int error = patina_posix_look_up(number, &it);
    return with_errno(error ? error : it.kind->sync ? it.kind->sync(&it) : -EINVAL);
}

int fdatasync(int number) { return fsync(number); }

int ftruncate(int number, off_t size)
{
    struct descriptor it;
    int error = size < 0 ? -EINVAL : patina_posix_look_up(number, &it);
    return with_errno(error ? error : it.kind->truncate ? it.kind->truncate(&it, size) : -EINVAL);
}

int fstat(int number, struct stat *status)
{
    struct descriptor it;
    int error = patina_posix_look_up(number, &it);
    return with_errno(error ? error : it.kind->stat(&it, status));
}

int isatty(int number)
{
    struct descriptor it;
    int error = patina_posix_look_up(number, &it);
    return with_errno(error ? error : it.kind == &patina_posix_console ? 0 : -ENOTTY) == 0;
}

static int change_flags(const struct descriptor *it, int flags)
{
    flags = (it->flags & ~(O_APPEND | O_NONBLOCK)) | (flags & (O_APPEND | O_NONBLOCK));
    int error = it->kind->set_flags ? it->kind->set_flags(it, flags) : 0;
    if (!error)
        STORE(table[it->number].flags, flags);
    return error;
}

static int control(const struct descriptor *it, int command, int argument)
{
    switch (command) {
    case F_GETFL:
        return it->flags;
    case F_SETFL:
        return change_flags(it, argument);
    case F_GETFD:
        return it->closes_on_exec ? FD_CLOEXEC : 0;
    case F_SETFD:
        STORE(table[it->number].closes_on_exec, argument & FD_CLOEXEC);
        return 0;
    default:
        return -EINVAL;
    }
}

int fcntl(int number, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    int argument = command == F_SETFL || command == F_SETFD ? va_arg(arguments, int) : 0;
    va_end(arguments);
    struct descriptor it;
    int error = patina_posix_look_up(number, &it);
    return with_errno(error ? error : control(&it, command, argument));
}

int ioctl(int number, unsigned long request, ...)
{
    struct descriptor it;
    int result = patina_posix_look_up(number, &it);
    if (result || !(request == FIONBIO || (request == FIONREAD && it.kind->waiting_bytes)))
        return with_errno(result ? result : -ENOTTY);
    va_list arguments;
    va_start(arguments, request);
    int *value = va_arg(arguments, int *);
    va_end(arguments);
    if (request == FIONBIO)
        return with_errno(change_flags(&it, *value ? it.flags | O_NONBLOCK : it.flags & ~O_NONBLOCK));
    result = it.kind->waiting_bytes(&it);
    if (result >= 0)
        *value = result;
    return with_errno(result < 0 ? result : 0);
}
