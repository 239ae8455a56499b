#include "peer.h"
#include <patina.h>

static void *mapping;

int peer_map(const char *name, uint32_t region)
{
    size_t size;
    return *name ? patina_mem_shared_map_named(name, &mapping, &size)
                 : patina_mem_shared_map_anon((patina_region_t){region}, &mapping, &size);
}

int peer_read(void) { return *(volatile int *)mapping; }
int peer_write(int value) { return *(volatile int *)mapping = value, 0; }
int peer_unmap(void) { return patina_mem_shared_unmap(mapping); }
int peer_destroy(uint32_t region) { return patina_mem_shared_destroy_anon((patina_region_t){region}); }
int peer_available(void) { return (int)patina_mem_available(); }

int peer_share_back(uint32_t region)
{
    return patina_mem_shared_share((patina_region_t){region}, patina_component_caller(), PATINA_READ);
}
