#include "node.h"
#include "survey.h"
#include <package.h>

#define UNCHANGED UINT32_MAX
/* A stretch of blocks can hold this much more in pointers than the average. */
#define UNEVEN_POINTER_BYTES 128

static struct node nodes[ACCESS_OPEN_FILES_TOTAL + !ACCESS_OPEN_FILES_TOTAL];

#define EACH(it) for (struct node * (it) = nodes; (it) != &nodes[ACCESS_OPEN_FILES_TOTAL]; (it)++)

void nodes_forget(void) { memset(nodes, 0, sizeof nodes); }

struct node *node_find(const char *path)
{
    EACH (node) {
        if (node->handles && !node->is_directory && strcmp(node->path, path) == 0)
            return node;
    }
    return NULL;
}

static int attach(struct node *node)
{
    node->config = (struct lfs_file_config){.buffer = node->cache};
    int error = node->is_directory ? lfs_dir_open(&disk, &node->directory, node->path)
                                   : lfs_file_opencfg(&disk, &node->file, node->path,
                                                      LFS_O_RDWR | LFS_O_CREAT, &node->config);
    node->is_attached = !error;
    node->has_failed = error;
    return disk_result(error);
}

/* Drops what is not synced: littlefs commits no file that is marked as failed. */
static void detach(struct node *node)
{
    if (node->is_attached && node->is_directory) {
        lfs_dir_close(&disk, &node->directory);
    } else if (node->is_attached) {
        node->file.flags |= LFS_F_ERRED;
        lfs_file_close(&disk, &node->file);
    }
    node->is_attached = false;
}

int node_open(struct node **found, struct folder *folder, const struct path *path)
{
    struct node *node = node_find(path->text);
    if (!node) {
        uint32_t charge = survey_entry_charge(path_last_name(path->text));
        if (path->kind == IS_MISSING && folder_check_room(folder, charge) < 0)
            return -ENOSPC;
        for (node = nodes; node->handles;)
            node++;
        *node = (struct node){.folder = folder,
                              .is_directory = path->kind == IS_DIRECTORY,
                              .synced_size = path->size,
                              .changed_from = UNCHANGED};
        strcpy(node->path, path->text);
        int error = attach(node);
        if (error)
            return error;
        if (path->kind == IS_MISSING)
            folder_note_change(folder, charge);
    }
    node->handles++;
    *found = node;
    return 0;
}

static int noting_failure(struct node *node, int result)
{
    node->has_failed |= result < 0;
    return disk_result(result);
}

int node_sync(struct node *node)
{
    if (node->has_failed)
        return -EIO;
    if (node->is_directory || !node->path[0] || !(node->file.flags & (LFS_F_DIRTY | LFS_F_WRITING)))
        return 0;
    int error = noting_failure(node, lfs_file_sync(&disk, &node->file));
    if (error)
        return error;
    folder_note_change(node->folder, node->claim.kept);
    folder_hold(node->folder, &node->claim, (struct claim){0});
    node->synced_size = node_size(node);
    node->changed_from = UNCHANGED;
    node->was_cut = false;
    return 0;
}

void node_close(struct node *node)
{
    if (--node->handles == 0) {
        detach(node);
        folder_hold(node->folder, &node->claim, (struct claim){0});
    }
}

uint32_t node_size(struct node *node)
{
    return node->is_attached && !node->is_directory ? (uint32_t)lfs_file_size(&disk, &node->file) : 0;
}

static int move_to(struct node *node, uint32_t offset)
{
    if (node->has_failed)
        return -EIO;
    int result = lfs_file_seek(&disk, &node->file, (lfs_soff_t)offset, LFS_SEEK_SET);
    return noting_failure(node, result < 0 ? result : 0);
}

int node_read(struct node *node, uint32_t offset, void *bytes, size_t size)
{
    int error = move_to(node, offset);
    return error ? error : noting_failure(node, lfs_file_read(&disk, &node->file, bytes, size));
}

static uint32_t space_for(uint32_t size) { return survey_blocks_for(size) * disk_block_size(); }

/* A write replaces every block from its own to the file's last. */
static uint32_t space_from(uint32_t offset, uint32_t size)
{
    return lfs_min(space_for(size), space_for(size - offset + UNEVEN_POINTER_BYTES) + disk_block_size());
}

/* So that neither the write nor the sync after it can run out of space. */
static int claim_for_write(struct node *node, uint32_t offset, uint32_t end)
{
    uint32_t size = node_size(node), new_size = lfs_max(size, end), from = lfs_min(offset, size);
    if (new_size > node->folder->quota + (uint64_t)node->synced_size)
        return -ENOSPC;
    uint32_t copied_again = node->copied_again;
    if (!(node->file.flags & LFS_F_WRITING) || node->file.pos != offset)
        copied_again = node->changed_from < size ? space_from(lfs_max(from, node->changed_from), size) : 0;
    from = lfs_min(from, node->changed_from);

    uint32_t kept = space_for(new_size) - lfs_min(space_for(node->synced_size), space_for(new_size));
    int error = folder_claim(node->folder, &node->claim,
                             (struct claim){kept, space_from(from, new_size) + copied_again});
    if (!error) {
        node->changed_from = from;
        node->copied_again = copied_again;
    }
    return error;
}

/* If the blocks that a truncation gave up are in the way, a sync frees them. To refuse would not save the
 * old version, since the writer's close would sync too. */
static int claim_or_sync(struct node *node, uint32_t offset, uint32_t end)
{
    int error = claim_for_write(node, offset, end);
    return error && node->was_cut && node_sync(node) == 0 ? claim_for_write(node, offset, end) : error;
}

int node_write(struct node *node, uint32_t offset, const void *bytes, size_t size)
{
    while (claim_or_sync(node, offset, offset + size) < 0) {
        size /= 2;
        if (size == 0)
            return node->has_failed ? -EIO : -ENOSPC;
    }
    int error = move_to(node, offset);
    return error ? error : noting_failure(node, lfs_file_write(&disk, &node->file, bytes, size));
}

int node_truncate(struct node *node, uint32_t size)
{
    uint32_t before = node_size(node);
    int error = node->has_failed ? -EIO : size > before ? claim_or_sync(node, before, size) : 0;
    if (error || size == before)
        return error;
    node->was_cut |= size < lfs_min(before, node->synced_size);
    /* littlefs returns to its position afterwards, which must then lie within the file. */
    error = move_to(node, lfs_min(size, before));
    return error ? error : noting_failure(node, lfs_file_truncate(&disk, &node->file, size));
}

/* Its blocks are now its own claim. littlefs keeps them from others only while it takes them for unsynced. */
static void outlive_name(struct node *node)
{
    node->path[0] = '\0';
    if (node->is_directory || !node->is_attached) {
        detach(node);
        return;
    }
    uint32_t space = space_for(node_size(node));
    node->file.flags |= LFS_F_DIRTY;
    node->copied_again = lfs_min(space, node->claim.peak);
    folder_hold(node->folder, &node->claim, (struct claim){space, space + node->copied_again});
    node->synced_size = node->changed_from = 0;
}

static void note_removal(struct folder *folder, const char *path)
{
    folder_note_change(folder, 0);
    EACH (node) {
        if (node->handles && strcmp(node->path, path) == 0)
            outlive_name(node);
    }
}

int nodes_remove(struct folder *folder, const char *path)
{
    int error = lfs_remove(&disk, path);
    if (!error)
        note_removal(folder, path);
    return disk_result(error);
}

int nodes_rename(struct folder *folder, const char *from, const char *to)
{
    /* To littlefs an open file that moves is removed, so it is synced now and opened again afterwards. */
    struct node *moved = node_find(from);
    int error = moved ? node_sync(moved) : 0;
    if (!error)
        error = disk_result(lfs_rename(&disk, from, to));
    if (error)
        return error;
    note_removal(folder, to);
    EACH (node) {
        if (node->handles && path_is_within(node->path, from)) {
            const char *rest = &node->path[strlen(from)];
            memmove(&node->path[strlen(to)], rest, strlen(rest) + 1);
            memcpy(node->path, to,
                   strlen(to)); // NOLINT(bugprone-not-null-terminated-result): the rest follows
        }
    }
    if (moved) {
        detach(moved);
        attach(moved);
    }
    return 0;
}
