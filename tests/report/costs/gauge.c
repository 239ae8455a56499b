#include "phases.h"
#include "store.h"
#include <string.h>

#define LINE_BYTES 120
/* An MPU's region covers eight pages, and it has too few for this many. */
#define GROUPS      8
#define GROUP_PAGES 8

static patina_semaphore_t early;

static int wait_until_told(void *)
{
    must(patina_semaphore_take_until(&early, neighbour_at(PHASE_stale_timeout)));
    return patina_thread_sleep_until(over_at(PHASE_stale_timeout));
}

static int do_half(void *)
{
    patina_thread_sleep_until(gauge_at(PHASE_slice_shared));
    spin_in_fpu(WORK / 2);
    return patina_thread_sleep_until(over_at(PHASE_slice_shared));
}

/* Gives how much it did. */
static uint32_t work(enum phase phase)
{
    if (phase == PHASE_spent || phase == PHASE_spent_with_sleepers) {
        spin_in_fpu(BEFORE_A_REFILL);
        return BEFORE_A_REFILL;
    }
    if (phase == PHASE_uncontended || phase == PHASE_contended) {
        for (int i = 0; i < HOLDS; i++)
            store_spin(WORK / HOLDS, phase == PHASE_contended);
    } else if (phase == PHASE_slice_shared) {
        spin_in_fpu(WORK / 2);
        patina_thread_set_params(patina_thread_self(), &(patina_thread_params_t){.priority = 1});
    } else {
        spin_in_fpu(WORK);
    }
    return WORK;
}

static patina_thread_params_t take_slice(patina_time_t slice)
{
    patina_thread_params_t params = {.priority = GAUGE_PRIORITY, .slice = slice};
    must(patina_thread_set_params(patina_thread_self(), &params));
    return params;
}

static uint32_t time_lost_in(enum phase phase)
{
    patina_thread_params_t params =
        take_slice(phase == PHASE_slice_alone || phase == PHASE_slice_shared ? SLICE : 0);
    if (phase == PHASE_slice_shared)
        patina_thread_detach(spawn(do_half, NULL, params));
    patina_thread_sleep_until(gauge_at(phase));
    if (phase == PHASE_stale_timeout) {
        patina_thread_detach(
            spawn(wait_until_told, NULL, (patina_thread_params_t){.priority = RIVAL_PRIORITY}));
        patina_semaphore_give(&early);
    }
    if (phase == PHASE_idle_alarm) { /* It sets the alarm for a slice, and then has none. */
        take_slice(SLICE);
        take_slice(0);
    }
    touch_fpu();
    patina_time_t start = patina_time_current();
    uint32_t done = work(phase);
    return patina_time_current() - start - done;
}

static uint32_t time_to_touch(const volatile char *pages, uint32_t stride)
{
    patina_time_t start = patina_time_current();
    for (uint32_t i = 0; i < EVENTS; i++)
        (void)pages[i % GROUPS * stride];
    return patina_time_current() - start;
}

static void time_misses(void)
{
    void *pages;
    must(patina_mem_alloc_pages(&pages, GROUPS * GROUP_PAGES));
    uint32_t missing = time_to_touch(pages, GROUP_PAGES * PATINA_PAGE_SIZE);
    tell("touches_missing", missing);
    tell("touches", time_to_touch(pages, 0));
}

static void time_line(void)
{
    char line[LINE_BYTES + 1] = {0};
    memset(line, '.', LINE_BYTES);
    patina_time_t start = patina_time_current();
    patina_io_print("%s\n", line);
    tell("line", patina_time_current() - start);
}

int main(void)
{
    must(patina_semaphore_create(&early, 0, 1));
    tell("events", EVENTS);
    tell("work", WORK);
    tell("slice", SLICE);
    for (enum phase phase = 0; phase < PHASE_barred; phase++)
        tell_loss(phase, time_lost_in(phase));
    patina_thread_sleep_until(prepare_at(PHASES));
    time_misses();
    time_line();
    return 0;
}
