#include "../../system/check.h"
#include "table.h"
#include "vault.h"
#include <unistd.h>

static uintptr_t stack_top;

static int touch(const struct touch *order, uintptr_t anchor)
{
    volatile uint8_t *byte = (volatile uint8_t *)(anchor + order->offset);
    uint8_t value = order->access == WRITE ? 0 : *byte;
    if (order->access != READ)
        *byte = value;
    return 0;
}

static int find_stack(void *unused)
{
    stack_top = ((uintptr_t)__builtin_frame_address(0) | (PATINA_PAGE_SIZE - 1)) + 1;
    return 0;
}

static uintptr_t make(enum anchor anchor)
{
    void *address = NULL, *above;
    patina_region_t region;
    if (anchor == PAGE) {
        /* Its neighbour has been in a region, and must be gone from it. */
        OK(patina_mem_alloc_pages(&above, 1));
        OK(patina_mem_alloc_pages(&address, 1));
        *(volatile char *)above = 1;
        OK(patina_mem_free_pages(above));
    } else if (anchor == SHARED_PAGE) {
        OK(patina_mem_shared_create_anon(&region, 1));
        OK(patina_mem_shared_map_anon(region, &address, &(size_t){0}));
    } else if (anchor == HEAP) {
        address = sbrk(PATINA_PAGE_SIZE);
    } else if (anchor == THREAD_STACK) {
        patina_thread_params_t params = {.priority = 1, .stack_size = 2 * PATINA_PAGE_SIZE};
        OK(patina_thread_create(&(patina_thread_t){0}, find_stack, NULL, &params));
        while (!stack_top)
            nap(PATINA_US(100));
        return stack_top - params.stack_size;
    }
    return (uintptr_t)address;
}

int main(void)
{
    const struct touch *order = &table[patina_process_arg()];
    void *address;
    if (order->access == END)
        return NO_MORE;
    OK(patina_device_open(&(patina_device_t){0}, "timer0"));
    OK(patina_mem_shared_map_named("notes", &address, &(size_t){0}));
    OK(patina_mem_shared_map_named("news", &address, &(size_t){0}));
    OK(patina_channel_retrieve_send(&(patina_endpoint_t){0}, "ring"));
    uintptr_t anchor = make(order->anchor);
    OK(vault_keep(&(uint64_t){1})); /* Having just been in the server must not help. */
    return touch(order, anchor);
}
