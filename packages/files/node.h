/* Open files and directories. All handles of a file share one node, and so see each other's writes. */
#ifndef FILES_NODE_H
#define FILES_NODE_H

#include "folder.h"
#include "layout.h"
#include "path.h"

struct node {
    unsigned handles; /* 0 while it is free */
    struct folder *folder;
    char path[PATH_BYTES]; /* empty once it has been removed */
    bool is_directory;
    bool is_attached; /* to littlefs */
    bool was_cut;     /* below its synced size, since the last sync */
    bool has_failed;  /* It has lost writes, and stays as it was at its last sync. */

    uint32_t synced_size;
    uint32_t changed_from; /* the least offset that was written since then, or UINT32_MAX */
    uint32_t copied_again; /* bytes of blocks, not yet synced, that the present run of writes replaces */
    struct claim claim;

    union {
        lfs_file_t file;
        lfs_dir_t directory;
    };
    struct lfs_file_config config;
    uint32_t cache[LAYOUT_CACHE_BYTES / 4];
};

/* After a mount, which leaves nothing open. */
void nodes_forget(void);
/* The open file with that path, or NULL. */
struct node *node_find(const char *path);
/* Makes a file that is missing. There is a node for each handle, so none is ever lacking. */
int node_open(struct node **node, struct folder *folder, const struct path *path);
/* The last close drops what is not synced. */
void node_close(struct node *node);

uint32_t node_size(struct node *node);
int node_read(struct node *node, uint32_t offset, void *bytes, size_t size);
/* As much as the quota allows. */
int node_write(struct node *node, uint32_t offset, const void *bytes, size_t size);
int node_truncate(struct node *node, uint32_t size);
int node_sync(struct node *node);

/* These also bring the nodes of those paths up to date. */
int nodes_remove(struct folder *folder, const char *path);
int nodes_rename(struct folder *folder, const char *from, const char *to);

#endif
