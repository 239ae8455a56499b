/* The path is the walk's only stack: after a directory, it looks for that one's next sibling by name. */
#include "survey.h"
#include "layout.h"
#include "path.h"

uint32_t survey_blocks_for(uint32_t size)
{
    uint32_t each = disk_block_size() - LAYOUT_POINTER_BYTES;
    return size / each + (size % each != 0);
}

uint32_t survey_entry_charge(const char *name)
{
    return LAYOUT_ENTRY_FACTOR * (strlen(name) + LAYOUT_ENTRY_BYTES);
}

static bool is_own_entry(const struct lfs_info *info)
{
    return strcmp(info->name, ".") != 0 && strcmp(info->name, "..") != 0;
}

static int add_directory(const char *path, struct survey *survey)
{
    lfs_dir_t directory;
    struct lfs_info info;
    int result = lfs_dir_open(&disk, &directory, path);
    if (result < 0)
        return result;
    /* A directory is a chain of pairs of blocks. */
    lfs_block_t pair = directory.m.pair[0];
    survey->blocks += 2;
    while ((result = lfs_dir_read(&disk, &directory, &info)) > 0) {
        survey->blocks += directory.m.pair[0] == pair ? 0 : 2;
        pair = directory.m.pair[0];
        if (!is_own_entry(&info))
            continue;
        survey->blocks += info.type == LFS_TYPE_REG ? survey_blocks_for(info.size) : 0;
        survey->entry_charges += survey_entry_charge(info.name);
        survey->longest_path = lfs_max(survey->longest_path, strlen(path) + 1 + strlen(info.name));
    }
    lfs_dir_close(&disk, &directory);
    return result;
}

/* Extends the path to its first directory, or to the one that follows `after`. Gives 0 if there is none. */
static int descend(char *path, const char *after)
{
    lfs_dir_t directory;
    struct lfs_info info;
    int result = lfs_dir_open(&disk, &directory, path);
    if (result < 0)
        return result;
    while ((result = lfs_dir_read(&disk, &directory, &info)) > 0) {
        if (!after && info.type == LFS_TYPE_DIR && is_own_entry(&info))
            break;
        if (after && strcmp(info.name, after) == 0)
            after = NULL;
    }
    lfs_dir_close(&disk, &directory);
    if (result > 0 && strlen(path) + 1 + strlen(info.name) >= PATH_BYTES)
        return LFS_ERR_NAMETOOLONG;
    if (result > 0)
        strcat(strcat(path, "/"), info.name);
    return result;
}

int survey_tree(const char *directory, struct survey *survey)
{
    char path[PATH_BYTES];
    size_t top = strlen(strcpy(path, directory));
    *survey = (struct survey){.longest_path = top};
    int result;
    do {
        result = add_directory(path, survey);
        if (result == 0)
            result = descend(path, NULL);
        while (result == 0 && strlen(path) > top) {
            char *slash = strrchr(path, '/');
            *slash = '\0';
            result = descend(path, slash + 1);
        }
    } while (result > 0);
    return disk_result(result);
}
