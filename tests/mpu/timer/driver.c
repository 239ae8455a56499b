#include "../../system/check.h"

enum { CONTROL, VALUE, RELOAD, CLEAR };
enum { COUNTS = 1, INTERRUPTS = 8, TICKS_IN_100_US = 2500 };

/* QEMU lets a period of its timer go by unseen if the CPU is idle. */
static int keep_busy(void *unused)
{
    spin_until(in(PATINA_MS(4)));
    return 0;
}

int main(void)
{
    start(keep_busy, NULL, 1);
    patina_device_t timer;
    OK(patina_device_open(&timer, "timer0"));
    volatile uint32_t *registers = timer.registers;
    registers[CONTROL] = 0;
    registers[CLEAR] = 1;
    EQUAL(patina_device_wait_until(&timer, in(PATINA_US(200))), -ETIMEDOUT);

    registers[RELOAD] = TICKS_IN_100_US - 1;
    registers[CONTROL] = COUNTS | INTERRUPTS;
    patina_time_t begun = patina_time_current();
    for (int tick = 1; tick <= 20; tick++) {
        OK(patina_device_wait_until(&timer, PATINA_FOREVER));
        registers[CLEAR] = 1;
        EQUAL((patina_time_current() - begun + PATINA_US(50)) / PATINA_US(100), tick);
    }

    patina_event_t events;
    patina_notice_t notice;
    OK(patina_event_create(&events));
    OK(patina_event_add(events, timer.source, 7));
    EQUAL(patina_event_wait_until(events, &notice, in(PATINA_US(200))), -ETIMEDOUT);
    OK(patina_device_unmask(&timer));
    OK(patina_event_wait_until(events, &notice, in(PATINA_US(20))));
    EQUAL(notice.tag, 7);

    if (patina_process_restarts() == 0) {
        OK(patina_device_close(&timer));
        registers[CONTROL] = 0; /* faults, and leaves the interrupt raised */
        return 1;
    }
    return passed();
}
