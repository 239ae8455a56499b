/* The objects that the composer has formed, and the maps that the CPU's regions are filled from. */
#ifndef KERNEL_FORMED_H
#define KERNEL_FORMED_H

#include "platform.h"

#define PAGES_IN_GROUP 8

/* Every domain's table holds indexes into this one. */
extern const struct capability kernel_capabilities[];

/* map.c */
/* Null if there is none, or if it is absent. */
const struct area *map_find(const struct memory_map *map, uintptr_t address);
/* Its byte of readable pages, which that of the writable ones follows. Null outside the pool. */
uint8_t *map_page_group(const struct memory_map *map, uintptr_t address);
/* `bottom` is 0 for one that the composer placed. Empty if the domain has no such stack. */
struct range map_stack(const struct memory_map *map, uintptr_t pointer, uintptr_t bottom);

/* ---- From the CPU ---- */

const struct memory_map *space_map_of(struct space space);
void space_init(struct space space, const struct memory_map *map);
/* Gives the address a region, if the map allows that access. */
bool space_load(struct space space, uintptr_t address, bool write);
/* Drops the regions, other than for code and data, that could hold the address. */
void space_forget(struct space space, uintptr_t address);
/* False unless one region fits the stack exactly. */
bool frame_place_stack(struct frame *frame, struct range stack, uintptr_t pointer);

#endif
