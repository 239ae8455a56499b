/* The memory manager, as any component may call it. Calls that make an object give its id. */
#ifndef CAPMGR_H
#define CAPMGR_H

#include <patina.h>

#define CAPMGR_UNNAMED 0xFFFFu

struct capmgr_mapping {
    uint32_t address, bytes;
};

struct capmgr_dma {
    uint32_t address, physical, bytes;
};

int capmgr_pages_left(void);
int capmgr_alloc_pages(uint32_t pages, PATINA_OUT uint32_t *address);
/* At least that many, with nothing mapped just below. */
int capmgr_alloc_stack(uint32_t pages, PATINA_OUT struct capmgr_mapping *stack);
int capmgr_free_pages(uint32_t address);
/* The heap is one range that only grows. */
int capmgr_heap_grow(uint32_t pages, PATINA_OUT uint32_t *start);

/* `name` is a region's index in the script. */
int capmgr_region_create(uint32_t name, uint32_t pages);
int capmgr_region_find(uint32_t name, uint32_t rights);
int capmgr_region_share(uint32_t region, uint32_t component, uint32_t rights);
int capmgr_region_destroy(uint32_t region);
int capmgr_region_map(uint32_t region, PATINA_OUT struct capmgr_mapping *mapping);
int capmgr_region_unmap(uint32_t address);

int capmgr_device_open(uint32_t index, PATINA_OUT struct capmgr_mapping *mapping);
int capmgr_device_close(uint32_t device);
int capmgr_device_dma(uint32_t device, PATINA_OUT struct capmgr_dma *dma);

#endif
