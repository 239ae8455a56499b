#include "pulses.h"
#include <blink.bpf.h>
#include <count.bpf.h>
#include <patina.h>

#define TICKS_IN_PULSE 500 /* 20 µs */

enum { COUNTS = 1 << 0, INTERRUPTS = 1 << 3 };

static patina_device_t source, leds;
static const volatile struct tally *tally;
static uint32_t counted_before;

static int attach(const void *program, size_t size)
{
    patina_handler_t handler = {0};
    int error = patina_handler_attach(&handler, &source, &leds, program, size);
    if (error) {
        patina_io_print("error %d, at instruction %u: %s\n", error, handler.refused_at, handler.reason);
        return error;
    }
    /* The new handler starts from zero, and the old one's state keeps its last count. */
    counted_before += tally ? tally->pulses : 0;
    tally = handler.state;
    patina_io_print("attached a handler of %u instructions\n", handler.cost);
    return 0;
}

static void report_batches(int count, patina_time_t began)
{
    while (count-- > 0 && patina_device_wait_until(&source, PATINA_FOREVER) == 0) {
        unsigned long pulses = counted_before + tally->pulses;
        unsigned long microseconds = (unsigned long)((patina_time_current() - began) / PATINA_US(1));
        patina_device_unmask(&source); /* first, since the pulses do not wait for the console */
        patina_io_print("%lu pulses in %lu us\n", pulses, microseconds);
    }
}

int main(void)
{
    if (patina_device_open(&source, "timer0") < 0 || patina_device_open(&leds, "leds") < 0 ||
        attach(count_program, count_program_size) < 0)
        return 1;
    volatile struct timer *timer = source.registers;
    timer->value = timer->reload = TICKS_IN_PULSE - 1;
    patina_time_t began = patina_time_current();
    timer->control = COUNTS | INTERRUPTS;

    report_batches(3, began);
    if (attach(blink_program, blink_program_size) < 0)
        return 1;
    report_batches(3, began);
    return 0;
}
