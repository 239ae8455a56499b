/* A driver dies with its interrupt unmasked. Its next run finds it masked, and its DMA memory intact. */
#include "line.h"

static patina_dma_memory_t memory_of(const char *name)
{
    patina_device_t device;
    patina_dma_memory_t memory;
    OK(patina_device_open(&device, name));
    OK(patina_device_dma_memory(&device, &memory));
    EQUAL(memory.size, 3 * PATINA_PAGE_SIZE);
    return memory;
}

static void check_and_fill(patina_dma_memory_t memory, uint32_t first_word)
{
    uint32_t *words = memory.address;
    for (uint32_t i = 0; i < memory.size / sizeof *words; i++) {
        EQUAL(words[i], patina_process_restarts() ? first_word + i : 0);
        words[i] = first_word + i;
    }
}

int main(void)
{
    check_and_fill(memory_of("gem0"), 0x10000);
    check_and_fill(memory_of("sd0"), 0x20000);
    OK(patina_device_open(&uart, "uart1"));
    if (patina_process_restarts() == 0) {
        OK(patina_device_unmask(&uart));
        __builtin_trap();
    }

    patina_event_t events;
    patina_notice_t notice;
    OK(patina_event_create(&events));
    OK(patina_event_add(events, uart.source, 1));
    set_line(true);
    EQUAL(patina_event_wait_until(events, &notice, in(PATINA_US(50))), -ETIMEDOUT);
    OK(patina_device_unmask(&uart));
    OK(patina_event_wait_until(events, &notice, in(PATINA_US(50))));
    return passed();
}
