#include "descriptor.h"
#include <package.h>

#if USES_FILES_SERVER_H
#include "file.h"
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct patina_directory {
    int number;
    struct dirent entry;
};

DIR *fdopendir(int number)
{
    struct stat status;
    if (fstat(number, &status) < 0)
        return NULL;
    DIR *directory = S_ISDIR(status.st_mode) ? malloc(sizeof *directory) : NULL;
    if (directory)
        directory->number = number;
    else
        errno = S_ISDIR(status.st_mode) ? ENOMEM : ENOTDIR;
    return directory;
}

DIR *opendir(const char *path)
{
    int number = open(path, O_RDONLY | O_DIRECTORY);
    DIR *directory = number < 0 ? NULL : fdopendir(number);
    if (number >= 0 && !directory)
        close(number);
    return directory;
}

struct dirent *readdir(DIR *directory)
{
    struct descriptor it;
    struct files_entry found = {0};
    int result = patina_posix_look_up(directory->number, &it);
    if (!result)
        result = it.kind == &patina_posix_file ? file_result(files_server_list(it.handle, &found)) : -EBADF;
    if (with_errno(result) <= 0)
        return NULL;
    directory->entry =
        (struct dirent){.d_ino = (ino_t)found.serial, .d_type = found.is_directory ? DT_DIR : DT_REG};
    memcpy(directory->entry.d_name, found.name, FILES_MAX_PATH);
    return &directory->entry;
}

void rewinddir(DIR *directory) { lseek(directory->number, 0, SEEK_SET); }
int dirfd(DIR *directory) { return directory->number; }

int closedir(DIR *directory)
{
    int number = directory->number;
    free(directory);
    return close(number);
}

#endif
