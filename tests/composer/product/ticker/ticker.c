#include "ticker.h"
#include <package.h>

enum { CONTROL, VALUE, RELOAD, CLEAR };
enum { COUNTS = 1, INTERRUPTS = 8 };

static patina_device_t timer;

int patina_init(void) { return patina_device_open(&timer, PACKAGE_DEVICE); }

int ticker_wait(unsigned ticks)
{
    volatile uint32_t *registers = timer.registers;
    registers[RELOAD] = DIVISOR_PERIOD - 1;
    registers[CONTROL] = COUNTS | INTERRUPTS;
    int error = 0;
    while (!error && ticks--) {
        error = patina_device_wait_until(&timer, PATINA_FOREVER);
        registers[CLEAR] = 1;
    }
    registers[CONTROL] = 0;
    return error;
}
