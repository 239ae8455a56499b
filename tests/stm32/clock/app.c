/* Alarms are never early, and never much late, on either side of SysTick's reach and of the counter's wrap.
 */
#include "../../system/check.h"

enum { CONTROL = 0, COUNT = 9, TOP = 11 };

int main(void)
{
    static const uint32_t microseconds[] = {0, 1, 50, 1000, 99800, 99900, 100000, 5000000};
    for (size_t i = 0; i < sizeof microseconds / sizeof *microseconds; i++) {
        patina_time_t due = in(PATINA_US(microseconds[i]));
        OK(patina_thread_sleep_until(due));
        CHECK(patina_time_current() - due < PATINA_US(LATEST_US));
    }

    /* TIM2 counts as fast as the kernel's own timer. */
    patina_device_t timer;
    OK(patina_device_open(&timer, "tim2"));
    volatile uint32_t *registers = timer.registers;
    registers[TOP] = UINT32_MAX;
    registers[CONTROL] = 1;
    uint32_t before = registers[COUNT];
    nap(PATINA_MS(1000));
    EQUAL((registers[COUNT] - before) / 1000000, TIMER_MHZ);
    return passed();
}
