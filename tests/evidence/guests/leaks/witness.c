/* Outlives the crasher's runs, and is the last holder of what they share. */
#include "hoard.h"
#include "witness.h"

static patina_endpoint_t end;
static void *mapping;
static unsigned borrowed;

int witness_borrow(uint32_t channel, uint32_t region)
{
    OK(patina_channel_get_send(&end, (patina_channel_t){channel}));
    OK(patina_mem_shared_map_anon((patina_region_t){region}, &mapping, &(size_t){0}));
    borrowed++;
    return 0;
}

void patina_client_ended(patina_component_t)
{
    if (end.source.id)
        OK(patina_channel_close(&end));
    if (mapping)
        OK(patina_mem_shared_unmap(mapping));
    end = (patina_endpoint_t){0};
    mapping = NULL;
}

int witness_finish(void)
{
    patina_io_print("borrowed=%u\n", borrowed);
    struct hoard hoard = hoard_objects(15);
    hoard_pages(&hoard);
    hoard_print(&hoard);
    patina_process_exit(0);
}

int main(void) { return patina_thread_sleep_until(PATINA_FOREVER); }
