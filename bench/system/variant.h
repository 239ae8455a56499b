/* The conditions under which the rows run. `patina bench` sets these for every component. They are
 * constants, so that no sample pays for a choice. */
#ifndef BENCH_VARIANT_H
#define BENCH_VARIANT_H

#include <patina.h>

#ifndef VARIANT
#define VARIANT       "plain"
#define SLOWNESS      1 /* times 32 ns for an instruction. Periods grow with it, to hold as many. */
#define BUDGET_PERIOD 0
#define WITH_SLICE    0
#define WITH_EDF      0
#define WITH_FPU      0
#define WITH_DEADLINE 0
#define UNDER_LOAD    0
#define IN_A_CROWD    0
#endif

/* The priorities of L and H. */
enum { LOW = 30, HIGH = 40 };

/* Under EDF the two share a priority, so that the policy is what orders them. */
static inline patina_thread_params_t params_of(unsigned priority)
{
    if (WITH_EDF)
        return (patina_thread_params_t){.priority = HIGH,
                                        .deadline = PATINA_MS(priority == HIGH ? SLOWNESS : 1000000)};
    return (patina_thread_params_t){.priority = priority, .slice = WITH_SLICE * PATINA_MS(10 * SLOWNESS)};
}

/* One instruction, which needs this thread's registers in the FPU. */
static inline void use_fpu(void)
{
    if (WITH_FPU)
        __asm__ volatile("vmov.f32 s0, s0");
}

/* A time-out as a program has it: the nearest in the system, and later for each wait. */
static inline patina_time_t next_deadline(void)
{
    return WITH_DEADLINE ? patina_time_current() + PATINA_MS(10 * SLOWNESS) : PATINA_FOREVER;
}

static inline int wait_for_event(patina_event_t handler, patina_notice_t *notice, patina_time_t deadline)
{
    return WITH_DEADLINE ? patina_event_wait_until(handler, notice, deadline)
                         : patina_event_wait(handler, notice);
}

/* Begins each round. Under load, the round then starts by preempting the load in the middle of its work. */
static inline void let_load_run(void)
{
    if (UNDER_LOAD)
        patina_thread_sleep_until(patina_time_current() + PATINA_US(100 * SLOWNESS));
}

#endif
