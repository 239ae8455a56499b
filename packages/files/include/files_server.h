/* Internal: how the posix library calls the files package. Flags and `whence` are the C library's. */
#ifndef FILES_SERVER_H
#define FILES_SERVER_H

#include <patina.h>
#include <stdbool.h>

#define FILES_MAX_TRANSFER 2048
#define FILES_MAX_PATH     255
/* In place of an offset: the handle's own position, which then moves. */
#define FILES_AT_POSITION (-1)

struct files_status {
    uint32_t size, block_size, serial;
    bool is_directory;
};

struct files_entry {
    uint32_t serial;
    bool is_directory;
    char name[FILES_MAX_PATH + 1];
};

/* A handle from before a restart gives -EIO. */
int files_server_open(const char *path, int flags, PATINA_OUT uint64_t *handle);
int files_server_close(uint64_t handle);
int files_server_read(uint64_t handle, int64_t offset, PATINA_FILLED void *bytes, size_t size);
int files_server_write(uint64_t handle, int64_t offset, const void *bytes, size_t size);
int files_server_seek(uint64_t handle, int64_t offset, int whence);
int files_server_truncate(uint64_t handle, int64_t size);
int files_server_sync(uint64_t handle);
int files_server_set_append(uint64_t handle, bool appends);
int files_server_describe(uint64_t handle, PATINA_OUT struct files_status *status);
/* Returns 1, or 0 at the end. */
int files_server_list(uint64_t handle, PATINA_OUT struct files_entry *entry);

int files_server_stat(const char *path, PATINA_OUT struct files_status *status);
/* -EROFS for a client that may only read. */
int files_server_check_writing(void);
int files_server_mkdir(const char *path);
int files_server_remove(const char *path, bool is_directory);
int files_server_rename(const char *from, const char *to);

#endif
