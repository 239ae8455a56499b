/* The dual timer: one half counts the time, and the other is the one-shot alarm. */
#include <chip.h>
#include <chip/port.h>

struct down_counter {
    volatile uint32_t load, value, control, clear_interrupt, unused[4];
};

enum { TIMER_ONE_SHOT = 1 << 0, TIMER_WIDE = 1 << 1, TIMER_INTERRUPTS = 1 << 5, TIMER_COUNTS = 1 << 7 };

/* The counter has 32 bits. An alarm is never further off than this, so no wrap goes unseen. */
#define LONGEST_WAIT 0x80000000u

static struct down_counter *const counter = (struct down_counter *)CHIP_DUAL_TIMER;
static struct down_counter *const alarm = (struct down_counter *)CHIP_DUAL_TIMER + 1;
static uint64_t last_read;

void soc_init_devices(void)
{
    counter->control = TIMER_WIDE;
    counter->load = UINT32_MAX;
    counter->control = TIMER_WIDE | TIMER_COUNTS;
    timer_disarm();
}

uint64_t timer_ticks(void) { return last_read += (uint32_t)(~counter->value - (uint32_t)last_read); }

static void ring_after(uint32_t ticks)
{
    alarm->control = TIMER_ONE_SHOT | TIMER_WIDE;
    alarm->clear_interrupt = 1;
    alarm->load = ticks;
    alarm->control = TIMER_ONE_SHOT | TIMER_WIDE | TIMER_INTERRUPTS | TIMER_COUNTS;
}

/* An alarm in the past rings at the next tick. One that rings too soon is harmless: the scheduler reads
 * the clock and arms it again. */
void timer_arm(uint64_t ticks)
{
    uint64_t now = timer_ticks(), wait = ticks > now ? ticks - now : 1;
    ring_after(wait < LONGEST_WAIT ? (uint32_t)wait : LONGEST_WAIT);
}

/* Each interrupt reads the clock. */
void timer_disarm(void) { ring_after(LONGEST_WAIT); }
