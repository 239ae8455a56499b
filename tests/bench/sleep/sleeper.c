/* Sleeps for 100 ms, and prints how long that took by the system's clock and by a timer of its own. */
#include <assert.h>
#include <patina.h>

enum { ROUNDS = 40, NANOSECONDS_PER_TICK = 40 };

struct timer {
    uint32_t control, value, reload;
};

static void time_sleeps(volatile struct timer *timer)
{
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t before = timer->value;
        patina_time_t start = patina_time_current();
        int slept = patina_thread_sleep_until(start + PATINA_MS(100));
        patina_time_t end = patina_time_current();
        unsigned long ticks = before - timer->value;
        assert(slept == 0);
        patina_io_print("slept %lu %lu\n", (unsigned long)(end - start), ticks * NANOSECONDS_PER_TICK);
        /* Moves the next start to another moment between two ticks. */
        for (volatile int turns = round; turns > 0; turns--) {
        }
    }
}

int main(void)
{
    patina_device_t device;
    if (patina_device_open(&device, "timer1") != 0)
        return 1;
    volatile struct timer *timer = device.registers;
    timer->reload = timer->value = UINT32_MAX;
    timer->control = 1;

    time_sleeps(timer);
    /* Again, while the 32-bit counter behind the system's clock wraps. */
    patina_thread_sleep_until((1ull << 32) * NANOSECONDS_PER_TICK - PATINA_MS(ROUNDS * 100 / 2));
    time_sleeps(timer);
    return 0;
}
