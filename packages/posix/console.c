/* Descriptors 0 to 2. They go through the standard streams, so `write` and `printf` stay in order. */
#include "descriptor.h"
#include <fcntl.h>
#include <stdio.h>

/* Like a terminal, it gives at most one line, and the end of the input does not last. */
static int read_line(const struct descriptor *it, void *bytes, size_t size, off_t offset)
{
    (void)it, (void)offset;
    size_t count = 0;
    for (int byte = 0; count < size && byte != '\n'; count++) {
        byte = getc(stdin);
        if (byte == EOF) {
            int error = ferror(stdin) ? -errno : 0;
            clearerr(stdin);
            return count ? (int)count : error;
        }
        ((char *)bytes)[count] = (char)byte;
    }
    return (int)count;
}

static int print(const struct descriptor *it, const void *bytes, size_t size, off_t offset)
{
    (void)it, (void)offset;
    return (int)fwrite(bytes, 1, size, stdout);
}

static int describe(const struct descriptor *it, struct stat *status)
{
    (void)it;
    *status = (struct stat){.st_mode = S_IFCHR | S_IRUSR | S_IWUSR, .st_nlink = 1};
    return 0;
}

/* The console cannot say whether a read would wait. */
static int set_flags(const struct descriptor *it, int flags)
{
    return (it->flags & O_ACCMODE) == O_RDONLY && flags & O_NONBLOCK ? -EINVAL : 0;
}

const struct descriptor_kind patina_posix_console = {
    .read = read_line, .write = print, .stat = describe, .set_flags = set_flags};
