/* The served functions that take only paths. Where several errors apply, each gives the one that Linux does.
 */
#include "server.h"
#include "survey.h"

int files_server_stat(const char *given, struct files_status *status)
{
    struct client caller;
    struct path path;
    int error = enter_with_path(&caller, given, &path);
    if (error || path.kind == IS_MISSING || (path.kind == IS_FILE && path.has_slash))
        return leave(error ? error : path.kind == IS_FILE ? -ENOTDIR : -ENOENT);
    struct node *open = node_find(path.text);
    *status = (struct files_status){open ? node_size(open) : path.size, disk_block_size(),
                                    path_serial(path.text, NULL), path.kind == IS_DIRECTORY};
    return leave(0);
}

int files_server_check_writing(void)
{
    struct client caller;
    int error = enter(&caller);
    return leave(error ? error : caller.is_read_only ? -EROFS : 0);
}

int files_server_mkdir(const char *given)
{
    struct client caller;
    struct path path;
    int error = enter_with_path(&caller, given, &path);
    if (error || path.kind != IS_MISSING || caller.is_read_only)
        return leave(error ? error : path.kind != IS_MISSING ? -EEXIST : -EROFS);
    uint32_t charge = 2 * disk_block_size() + survey_entry_charge(path_last_name(path.text));
    error = folder_check_room(caller.folder, charge);
    if (error)
        return leave(error);
    folder_note_change(caller.folder, charge);
    return leave(disk_result(lfs_mkdir(&disk, path.text)));
}

static int check_removal(const struct client *caller, const struct path *path, bool is_directory)
{
    if (path->end != ENDS_IN_NAME && !is_directory)
        return -EISDIR;
    if (path->end != ENDS_IN_NAME)
        return path->end == ENDS_IN_DOT ? -EINVAL : path->end == ENDS_IN_DOTS ? -ENOTEMPTY : -EBUSY;
    if (caller->is_read_only || path->kind == IS_MISSING)
        return caller->is_read_only ? -EROFS : -ENOENT;
    if (path->kind == IS_DIRECTORY)
        return is_directory ? 0 : -EISDIR;
    return is_directory || path->has_slash ? -ENOTDIR : 0;
}

int files_server_remove(const char *given, bool is_directory)
{
    struct client caller;
    struct path path;
    int error = enter_with_path(&caller, given, &path);
    if (!error)
        error = check_removal(&caller, &path, is_directory);
    return leave(error ? error : nodes_remove(caller.folder, path.text));
}

static int check_renaming(const struct client *caller, const struct path *from, const struct path *to)
{
    if (from->end != ENDS_IN_NAME || to->end != ENDS_IN_NAME)
        return -EBUSY;
    if (caller->is_read_only || from->kind == IS_MISSING)
        return caller->is_read_only ? -EROFS : -ENOENT;
    if (from->kind == IS_FILE && (from->has_slash || to->has_slash))
        return -ENOTDIR;
    bool is_down = path_is_within(to->text, from->text), is_up = path_is_within(from->text, to->text);
    if (is_down != is_up)
        return is_down ? -EINVAL : -ENOTEMPTY;
    if (to->kind != IS_MISSING && to->kind != from->kind)
        return to->kind == IS_FILE ? -ENOTDIR : -EISDIR;
    return 0;
}

/* Every path must stay short enough to be named, and to be surveyed. */
static int check_lengths(const struct folder *folder, const struct path *from, const struct path *to)
{
    struct survey survey;
    if (from->kind == IS_FILE || strlen(to->text) <= strlen(from->text))
        return 0;
    int error = survey_tree(from->text, &survey);
    size_t longest = survey.longest_path - strlen(from->text) + strlen(to->text);
    return error ? error : longest > strlen(folder->name) + 1 + FILES_MAX_PATH ? -ENAMETOOLONG : 0;
}

int files_server_rename(const char *given_from, const char *given_to)
{
    struct client caller;
    struct path from, to;
    int error = enter_with_path(&caller, given_from, &from);
    if (!error)
        error = path_resolve(&to, caller.folder->name, given_to);
    if (!error)
        error = check_renaming(&caller, &from, &to);
    if (error || strcmp(from.text, to.text) == 0)
        return leave(error);

    uint32_t charge = survey_entry_charge(path_last_name(to.text));
    uint32_t freed = survey_entry_charge(path_last_name(from.text));
    error = check_lengths(caller.folder, &from, &to);
    if (!error && to.kind == IS_MISSING)
        error = folder_check_room(caller.folder, charge - lfs_min(charge, freed));
    if (error)
        return leave(error);
    folder_note_change(caller.folder, charge);
    return leave(nodes_rename(caller.folder, from.text, to.text));
}
