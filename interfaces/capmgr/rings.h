/* The memory manager, as chanmgr may call it: memory for channels, by the channel's index.
 * A ring lasts while any client is attached, and each such client pays for it. */
#ifndef CAPMGR_RINGS_H
#define CAPMGR_RINGS_H

#include <patina.h>

/* Attaches `client` without a mapping; 0 stands for the system, and then nobody pays. Only with
 * `for_chanmgr` is the ring mapped in chanmgr, at `address`. */
int capmgr_ring_create(uint32_t ring, uint32_t client, uint32_t pages, uint32_t for_chanmgr,
                       PATINA_OUT uint32_t *address);
/* Maps it in the client too, unless it is for chanmgr; `address` is 0 then. */
int capmgr_ring_open(uint32_t ring, uint32_t client, PATINA_OUT uint32_t *address);
int capmgr_ring_close(uint32_t ring, uint32_t client);
/* Undoes the attachment that capmgr_ring_create() made. */
int capmgr_ring_disown(uint32_t ring, uint32_t client);
/* Sets an end's `closed` word. So chanmgr needs no view of the messages. Gives the sender's position less
 * the receiver's, which the ends may have made anything. */
int capmgr_ring_set_closed(uint32_t ring, uint32_t role, uint32_t closed);

#endif
