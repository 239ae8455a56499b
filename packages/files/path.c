#include "path.h"

static int look_at(struct path *path)
{
    struct lfs_info info;
    int error = lfs_stat(&disk, path->text, &info);
    path->kind = error ? IS_MISSING : info.type == LFS_TYPE_DIR ? IS_DIRECTORY : IS_FILE;
    path->size = path->kind == IS_FILE ? info.size : 0;
    return error == LFS_ERR_NOENT ? 0 : disk_result(error);
}

static enum path_end end_of(const char *part, size_t length)
{
    return length > 2 || strspn(part, ".") < length ? ENDS_IN_NAME : length == 1 ? ENDS_IN_DOT : ENDS_IN_DOTS;
}

int path_resolve(struct path *path, const char *folder, const char *given)
{
    if (!*given)
        return -ENOENT;
    *path = (struct path){.kind = IS_DIRECTORY, .end = ENDS_AT_ROOT};
    size_t root = strlen(strcpy(path->text, folder)), used = root;
    for (const char *part = given + strspn(given, "/"); *part; part += strspn(part, "/")) {
        if (path->kind != IS_DIRECTORY)
            return path->kind == IS_FILE ? -ENOTDIR : -ENOENT;
        size_t length = strcspn(part, "/");
        path->end = end_of(part, length);
        if (path->end == ENDS_IN_DOTS && used > root) {
            used = (size_t)(path_last_name(path->text) - path->text) - 1;
            path->text[used] = '\0';
        } else if (path->end == ENDS_IN_NAME) {
            if (used - root + length > FILES_MAX_PATH)
                return -ENAMETOOLONG;
            path->text[used] = '/';
            memcpy(&path->text[used + 1], part, length);
            used += 1 + length;
            path->text[used] = '\0';
            int error = look_at(path);
            if (error)
                return error;
        }
        part += length;
        path->has_slash = *part;
    }
    return 0;
}

const char *path_last_name(const char *text)
{
    const char *slash = strrchr(text, '/');
    return slash ? slash + 1 : text;
}

bool path_is_within(const char *text, const char *directory)
{
    size_t length = strlen(directory);
    return strncmp(text, directory, length) == 0 && (text[length] == '\0' || text[length] == '/');
}

uint32_t path_serial(const char *text, const char *name)
{
    uint32_t serial = lfs_crc(UINT32_MAX, text, strlen(text));
    return name ? lfs_crc(lfs_crc(serial, "/", 1), name, strlen(name)) : serial;
}
