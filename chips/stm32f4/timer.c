/* TIM5 counts the time, and SysTick is the alarm. That leaves TIM2, the other timer of 32 bits, to drivers. */
#include "clocks.h"
#include <chip.h>
#include <chip/port.h>

static struct {
    uint32_t control, more_control, slave_mode, interrupts, status, events, channels[3], count, prescaler, top;
} volatile *const counter = (void *)CHIP_COUNTER;

static struct {
    uint32_t control, load, count;
} volatile *const systick = (void *)(CHIP_CPU + 0xE010);

#define INTERRUPT_STATE ((volatile uint32_t *)(CHIP_CPU + 0xED04))

enum { COUNTS = 1 << 0, RELOAD = 1 << 0, SYSTICK_INTERRUPTS = 1 << 1, FORGET_SYSTICK = 1 << 25 };

/* SysTick has 24 bits, which last for 0.8 s. So no wrap of the counter goes unseen. */
#define SYSTICK_HZ     (CPU_HZ / 8)
#define MOST_COUNTS    0xFFFFFFu
#define LONGEST_WAIT   ((uint64_t)(MOST_COUNTS - 2) * CHIP_TIMER_HZ / SYSTICK_HZ)
#define COUNTS_IN_TICK ((uint32_t)((((uint64_t)SYSTICK_HZ << 32) + CHIP_TIMER_HZ - 1) / CHIP_TIMER_HZ))

static uint64_t last_read;

void soc_init_devices(void)
{
    clocks_start();
    counter->control = counter->slave_mode = counter->interrupts = counter->prescaler = 0;
    counter->top = UINT32_MAX;
    counter->events = RELOAD;
    counter->control = COUNTS;
    timer_disarm();
    systick->control = COUNTS | SYSTICK_INTERRUPTS;
}

uint64_t timer_ticks(void) { return last_read += (uint32_t)(counter->count - (uint32_t)last_read); }

/* SysTick repeats. So if it rings for a short wait before the old ring is forgotten, it soon rings again. */
static void ring_after(uint32_t counts)
{
    systick->load = counts;
    systick->count = 0;
    *INTERRUPT_STATE = FORGET_SYSTICK;
}

void timer_arm(uint64_t ticks)
{
    uint64_t now = timer_ticks(), wait = ticks > now ? ticks - now : 0;
    uint32_t near = wait < LONGEST_WAIT ? (uint32_t)wait : LONGEST_WAIT;
    ring_after((uint32_t)((uint64_t)near * COUNTS_IN_TICK >> 32) + 1);
}

/* Each interrupt reads the clock. */
void timer_disarm(void) { ring_after(MOST_COUNTS); }
