/* The served functions that make or take a handle. */
#include "server.h"
#include <fcntl.h>
#include <unistd.h>

static bool reads(int flags) { return (flags & O_ACCMODE) != O_WRONLY; }
static bool writes(int flags) { return (flags & O_ACCMODE) != O_RDONLY; }

/* In Linux's order. */
static int check_opening(const struct client *caller, const struct path *path, int flags)
{
    bool changes = writes(flags) || (flags & O_TRUNC);
    if ((flags & O_ACCMODE) == O_ACCMODE || (flags & O_CREAT && flags & O_DIRECTORY))
        return -EINVAL;
    if (flags & O_CREAT && path->has_slash && path->end == ENDS_IN_NAME)
        return -EISDIR;
    if (path->kind == IS_MISSING)
        return !(flags & O_CREAT) ? -ENOENT : caller->is_read_only ? -EROFS : 0;
    if (flags & O_CREAT && flags & O_EXCL)
        return -EEXIST;
    if (path->kind == IS_DIRECTORY)
        return changes || flags & O_CREAT ? -EISDIR : 0;
    if (flags & O_DIRECTORY || path->has_slash)
        return -ENOTDIR;
    return changes && caller->is_read_only ? -EROFS : 0;
}

int files_server_open(const char *given, int flags, uint64_t *id)
{
    struct client caller;
    struct path path;
    int error = enter_with_path(&caller, given, &path);
    if (!error)
        error = check_opening(&caller, &path, flags);
    if (error)
        return leave(error);

    struct handle *handle = caller.handles;
    while (handle != caller.handles_end && handle->id)
        handle++;
    struct node *node;
    error = handle == caller.handles_end ? -EMFILE : node_open(&node, caller.folder, &path);
    if (error)
        return leave(error);
    error = flags & O_TRUNC ? node_truncate(node, 0) : 0;
    if (error)
        node_close(node);
    else
        *handle = (struct handle){*id = handle_next_id(), node, flags, 0};
    return leave(error);
}

int files_server_close(uint64_t id)
{
    struct handle *handle;
    int error = enter_with_handle(id, &handle);
    return leave(error ? error : handle_close(handle));
}

int files_server_read(uint64_t id, int64_t offset, void *bytes, size_t size)
{
    struct handle *handle;
    int error = enter_with_handle(id, &handle);
    if (error || !reads(handle->flags) || handle->node->is_directory)
        return leave(error ? error : handle->node->is_directory ? -EISDIR : -EBADF);
    int64_t from = offset == FILES_AT_POSITION ? handle->position : offset;
    if (from < 0 || from > LFS_FILE_MAX)
        return leave(from < 0 ? -EINVAL : 0);
    int count = node_read(handle->node, (uint32_t)from, bytes, size);
    if (count > 0 && offset == FILES_AT_POSITION)
        handle->position += (uint32_t)count;
    return leave(count);
}

int files_server_write(uint64_t id, int64_t offset, const void *bytes, size_t size)
{
    struct handle *handle;
    int error = enter_with_handle(id, &handle);
    if (error || !writes(handle->flags) || size == 0)
        return leave(error ? error : writes(handle->flags) ? 0 : -EBADF);
    int64_t to = handle->flags & O_APPEND      ? node_size(handle->node)
                 : offset == FILES_AT_POSITION ? handle->position
                                               : offset;
    if (to < 0 || to > LFS_FILE_MAX - (int64_t)size)
        return leave(to < 0 ? -EINVAL : -EFBIG);
    int count = node_write(handle->node, (uint32_t)to, bytes, size);
    if (count > 0 && offset == FILES_AT_POSITION)
        handle->position = (uint32_t)(to + count);
    error = count > 0 && handle->flags & O_SYNC ? node_sync(handle->node) : 0;
    return leave(error ? error : count);
}

static int seek(struct handle *handle, int64_t offset, int whence)
{
    struct node *node = handle->node;
    if (whence != SEEK_SET && whence != SEEK_CUR && whence != SEEK_END)
        return -EINVAL;
    int64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? handle->position : node_size(node);
    if (offset < -base || offset > LFS_FILE_MAX - base)
        return -EINVAL;
    handle->position = (uint32_t)(base + offset);
    if (!node->is_directory || !node->is_attached || whence == SEEK_CUR)
        return (int)handle->position;
    return handle->position ? -EINVAL : disk_result(lfs_dir_rewind(&disk, &node->directory));
}

int files_server_seek(uint64_t id, int64_t offset, int whence)
{
    struct handle *handle;
    int error = enter_with_handle(id, &handle);
    return leave(error ? error : seek(handle, offset, whence));
}

int files_server_truncate(uint64_t id, int64_t size)
{
    struct handle *handle;
    int error = enter_with_handle(id, &handle);
    if (error || !writes(handle->flags) || size < 0)
        return leave(error ? error : -EINVAL);
    return leave(size > LFS_FILE_MAX ? -EFBIG : node_truncate(handle->node, (uint32_t)size));
}

int files_server_sync(uint64_t id)
{
    struct handle *handle;
    int error = enter_with_handle(id, &handle);
    return leave(error ? error : node_sync(handle->node));
}

int files_server_set_append(uint64_t id, bool appends)
{
    struct handle *handle;
    int error = enter_with_handle(id, &handle);
    if (!error)
        handle->flags = (handle->flags & ~O_APPEND) | (appends ? O_APPEND : 0);
    return leave(error);
}

int files_server_describe(uint64_t id, struct files_status *status)
{
    struct handle *handle;
    int error = enter_with_handle(id, &handle);
    if (error)
        return leave(error);
    struct node *node = handle->node;
    *status = (struct files_status){node_size(node), disk_block_size(), path_serial(node->path, NULL),
                                    node->is_directory};
    return leave(0);
}

int files_server_list(uint64_t id, struct files_entry *entry)
{
    struct handle *handle;
    int error = enter_with_handle(id, &handle);
    if (error || !handle->node->is_directory)
        return leave(error ? error : -ENOTDIR);
    struct lfs_info info;
    int count = handle->node->is_attached ? lfs_dir_read(&disk, &handle->node->directory, &info) : 0;
    if (count > 0) {
        entry->serial = path_serial(handle->node->path, info.name);
        entry->is_directory = info.type == LFS_TYPE_DIR;
        strcpy(entry->name, info.name);
    }
    return leave(count > 0 ? 1 : disk_result(count));
}
