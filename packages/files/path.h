/* From a client's path to littlefs's, which never leaves the client's folder. */
#ifndef FILES_PATH_H
#define FILES_PATH_H

#include "disk.h"
#include <files_server.h>

/* With a folder's name before it. */
#define PATH_BYTES (32 + FILES_MAX_PATH + 1)

enum path_kind { IS_MISSING, IS_FILE, IS_DIRECTORY };
/* What a path's last part is. Only a name can be made, removed or renamed. */
enum path_end { ENDS_IN_NAME, ENDS_IN_DOT, ENDS_IN_DOTS, ENDS_AT_ROOT };

struct path {
    char text[PATH_BYTES]; /* "FOLDER/a/b": with no ".", ".." or double "/" */
    enum path_kind kind;
    enum path_end end;
    bool has_slash; /* after its last part */
    uint32_t size;
};

/* Only the last part may be missing. */
int path_resolve(struct path *path, const char *folder, const char *given);
const char *path_last_name(const char *text);
/* It is `directory`, or lies below it. */
bool path_is_within(const char *text, const char *directory);
/* Stands in for the number of an inode, which littlefs lacks. `name` may be NULL. */
uint32_t path_serial(const char *text, const char *name);

#endif
