/* The memory manager, as the manager of channels may call it: memory for channels, by the channel's index.
 * A ring lasts while any client is attached, and each such client pays for it. */
#ifndef CAPMGR_RINGS_H
#define CAPMGR_RINGS_H

#include <patina.h>

/* Attaches `client` without a mapping; 0 stands for the system, and then nobody pays. Only with
 * `for_caller` is the ring mapped in the caller, at `address`. */
int capmgr_ring_create(uint32_t ring, uint32_t client, uint32_t pages, uint32_t for_caller,
                       PATINA_OUT uint32_t *address);
/* Maps it in the client too, unless it is for the caller; `address` is 0 then. */
int capmgr_ring_open(uint32_t ring, uint32_t client, PATINA_OUT uint32_t *address);
int capmgr_ring_close(uint32_t ring, uint32_t client);
/* Undoes the attachment that capmgr_ring_create() made. */
int capmgr_ring_disown(uint32_t ring, uint32_t client);
/* Gives the word at an offset in the ring's header, whatever the ends have made of it. With `writes`, it
 * stores `value` there first. So the caller needs no view of the messages. */
int capmgr_ring_header(uint32_t ring, uint32_t offset, uint32_t writes, uint32_t value);

#endif
