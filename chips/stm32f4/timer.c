/* TIM5 counts the time, and SysTick is the alarm. That leaves TIM2, the other timer of 32 bits, to drivers.
 */
#include "clocks.h"
#include <chip.h>
#include <chip/port.h>

static struct {
    uint32_t control, more_control, slave_mode, interrupts, status, events, channels[3], count, prescaler,
        top;
} volatile *const counter = (void *)CHIP_COUNTER;

static struct {
    uint32_t control, load, count;
} volatile *const systick = (void *)(CHIP_CPU + 0xE010);

#define INTERRUPT_STATE ((volatile uint32_t *)(CHIP_CPU + 0xED04))

enum {
    COUNTS = 1 << 0,
    RELOAD = 1 << 0,
    SYSTICK_INTERRUPTS = 1 << 1,
    AT_FULL_RATE = 1 << 2,
    FORGET_SYSTICK = 1 << 25
};

/* SysTick has 24 bits, which last for 0.1 s. So no wrap of the counter goes unseen. */
#define MOST_CYCLES   0xFFFFFFu
#define FEWEST_CYCLES 16
#define LONGEST_WAIT  ((uint64_t)(MOST_CYCLES - 2 * FEWEST_CYCLES) * CHIP_TIMER_HZ / CPU_HZ)
#define CYCLES_IN_TICK                                                                                       \
    ((((uint64_t)CPU_HZ << 32) + CHIP_TIMER_HZ - 1) / CHIP_TIMER_HZ) /* in units of 2^-32 */

static uint64_t last_read;

void soc_init_devices(void)
{
    clocks_start();
    counter->control = counter->slave_mode = counter->interrupts = counter->prescaler = 0;
    counter->top = UINT32_MAX;
    counter->events = RELOAD;
    counter->control = COUNTS;
    systick->load = MOST_CYCLES;
    systick->control = COUNTS | SYSTICK_INTERRUPTS | AT_FULL_RATE;
    timer_disarm();
}

uint64_t timer_ticks(void) { return last_read += (uint32_t)(counter->count - (uint32_t)last_read); }

/* SysTick cannot ring only once. So it is left to repeat quickly, which also makes up for a ring that is
 * forgotten here with the old one. QEMU wakes an idle CPU only at the first repeat. */
static void ring_after(uint32_t cycles)
{
    systick->load = cycles;
    systick->count = 0;
    *INTERRUPT_STATE = FORGET_SYSTICK;
    while (!systick->count) {
    }
    systick->load = FEWEST_CYCLES;
}

void timer_arm(uint64_t ticks)
{
    uint64_t now = timer_ticks(), wait = ticks > now ? ticks - now : 0;
    uint32_t near = wait < LONGEST_WAIT ? (uint32_t)wait : LONGEST_WAIT;
    ring_after((uint32_t)(near * CYCLES_IN_TICK >> 32) + FEWEST_CYCLES);
}

/* Each interrupt reads the clock. */
void timer_disarm(void) { ring_after(MOST_CYCLES); }
