#include <patina.h>

enum { PAGES = 64, PAGE_BYTES = 4096, PAGES_IN_REGION = 8, ROUNDS = 1000 };
enum { CONTROL, VALUE, RELOAD, COUNT_AND_INTERRUPT = 9 };

static volatile float sum;

int main(void)
{
    void *memory;
    patina_device_t timer;
    if (patina_mem_alloc_pages(&memory, PAGES) || patina_device_open(&timer, "timer1"))
        return 1;
    for (int round = 0; round < ROUNDS; round++) {
        for (int page = 0; page < PAGES; page += PAGES_IN_REGION)
            ((volatile float *)memory)[page * PAGE_BYTES / sizeof(float)] = sum += 0.5F;
    }

    volatile uint32_t *registers = timer.registers;
    registers[RELOAD] = registers[VALUE] = 1000;
    registers[CONTROL] = COUNT_AND_INTERRUPT;
    return patina_device_wait_until(&timer, PATINA_FOREVER);
}
