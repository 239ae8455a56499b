/* Files, and the calls that take a path. Without a files server, the C library's fail with ENOSYS. */
#include "descriptor.h"
#include <package.h>

#if USES_FILES_SERVER_H
#include "file.h"
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static size_t part_of(size_t left) { return left < FILES_MAX_TRANSFER ? left : FILES_MAX_TRANSFER; }
static int64_t advanced(off_t offset, size_t by)
{
    return offset == AT_POSITION ? FILES_AT_POSITION : (int64_t)offset + by;
}

static int read_file(const struct descriptor *it, void *bytes, size_t size, off_t offset)
{
    size_t done = 0;
    int count;
    do {
        count =
            files_server_read(it->handle, advanced(offset, done), (char *)bytes + done, part_of(size - done));
        done += count > 0 ? (size_t)count : 0;
    } while (count == FILES_MAX_TRANSFER && done < size);
    return done ? (int)done : file_result(count);
}

static int write_file(const struct descriptor *it, const void *bytes, size_t size, off_t offset)
{
    size_t done = 0;
    int count;
    do {
        count = files_server_write(it->handle, advanced(offset, done), (const char *)bytes + done,
                                   part_of(size - done));
        done += count > 0 ? (size_t)count : 0;
    } while (count > 0 && done < size);
    /* After any failure but a full folder, the earlier parts are lost too. */
    return done && (count >= 0 || count == -ENOSPC || count == -EFBIG) ? (int)done : file_result(count);
}

static int give_status(int error, const struct files_status *found, struct stat *status)
{
    if (error)
        return file_result(error);
    *status = (struct stat){
        .st_ino = (ino_t)found->serial,
        .st_mode = found->is_directory ? S_IFDIR | 0777 : S_IFREG | 0666,
        .st_nlink = 1,
        .st_size = (off_t)found->size,
        .st_blksize = (blksize_t)found->block_size,
        .st_blocks = (blkcnt_t)((found->size + 511) / 512),
    };
    return 0;
}

static int describe(const struct descriptor *it, struct stat *status)
{
    struct files_status found;
    return give_status(files_server_describe(it->handle, &found), &found, status);
}

static int seek(const struct descriptor *it, off_t offset, int whence)
{
    return file_result(files_server_seek(it->handle, offset, whence));
}
static int sync_file(const struct descriptor *it) { return file_result(files_server_sync(it->handle)); }
static int truncate_file(const struct descriptor *it, off_t size)
{
    return file_result(files_server_truncate(it->handle, size));
}
static int set_flags(const struct descriptor *it, int flags)
{
    return file_result(files_server_set_append(it->handle, flags & O_APPEND));
}

#pragma weak patina_posix_forget_stream

static int close_file(const struct descriptor *it)
{
    if (patina_posix_forget_stream)
        patina_posix_forget_stream(it->number);
    return file_result(files_server_close(it->handle));
}

const struct descriptor_kind patina_posix_file = {.read = read_file,
                                                  .write = write_file,
                                                  .stat = describe,
                                                  .seek = seek,
                                                  .sync = sync_file,
                                                  .truncate = truncate_file,
                                                  .close = close_file,
                                                  .set_flags = set_flags};

int open(const char *path, int flags, ...)
{
    struct descriptor it = {.kind = &patina_posix_file, .number = patina_posix_reserve(), .flags = flags};
    int error = it.number < 0 ? it.number : path_result(files_server_open(path, flags, &it.handle));
    return patina_posix_finish_opening(error, &it);
}

int creat(const char *path, mode_t mode) { return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode); }

int stat(const char *path, struct stat *status)
{
    struct files_status found;
    return with_errno(give_status(path_result(files_server_stat(path, &found)), &found, status));
}

/* There are no links. */
int lstat(const char *path, struct stat *status) { return stat(path, status); }

int access(const char *path, int mode)
{
    struct stat status = {0};
    if (stat(path, &status) < 0)
        return -1;
    if (mode & X_OK && !S_ISDIR(status.st_mode))
        return with_errno(-EACCES);
    return with_errno(mode & W_OK ? file_result(files_server_check_writing()) : 0);
}

int truncate(const char *path, off_t size)
{
    int number = size < 0 ? with_errno(-EINVAL) : open(path, O_WRONLY);
    if (number < 0)
        return -1;
    int result = ftruncate(number, size);
    return close(number) | result;
}

int mkdir(const char *path, mode_t mode __attribute__((unused)))
{
    return with_errno(path_result(files_server_mkdir(path)));
}
int rmdir(const char *path) { return with_errno(path_result(files_server_remove(path, true))); }
int unlink(const char *path) { return with_errno(path_result(files_server_remove(path, false))); }
int remove(const char *path) { return unlink(path) == 0 ? 0 : errno == EISDIR ? rmdir(path) : -1; }
int rename(const char *from, const char *to)
{
    return with_errno(path_result(files_server_rename(from, to)));
}

#endif
