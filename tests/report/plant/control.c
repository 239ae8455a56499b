#include "store.h"
#include <patina.h>

int main(void)
{
    patina_endpoint_t frames;
    void *memory = NULL;
    size_t size = 0;
    return patina_channel_retrieve_recv(&frames, "frames") ||
           patina_mem_shared_map_named("status", &memory, &size) || store_put(0);
}
