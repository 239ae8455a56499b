/* Every served function runs between enter() and leave(), under the one mutex that guards littlefs and all
 * tables. */
#ifndef FILES_ENTRY_H
#define FILES_ENTRY_H

#include "node.h"

struct handle {
    uint64_t id; /* 0 while it is free */
    struct node *node;
    int flags;
    uint32_t position;
};

/* A client's own part of the server. */
struct client {
    struct folder *folder;
    bool is_read_only;
    struct handle *handles, *handles_end;
};

/* Mounts the device if need be. It holds the mutex even if it fails. */
int enter(struct client *caller);
int enter_with_path(struct client *caller, const char *given, struct path *path);
int enter_with_handle(uint64_t id, struct handle **handle);
/* Passes the result through. */
int leave(int result);

uint64_t handle_next_id(void);
int handle_close(struct handle *handle);

#endif
