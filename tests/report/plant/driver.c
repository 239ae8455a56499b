#include <patina.h>

int main(void)
{
    patina_device_t network;
    patina_endpoint_t frames;
    void *memory = NULL;
    size_t size = 0;
    return patina_device_open(&network, "gem0") || patina_channel_retrieve_send(&frames, "frames") ||
           patina_mem_shared_map_named("status", &memory, &size);
}
