/* The scheduler, as those that start and end runs may call it. Threads go by their index in the plan. */
#ifndef SCHED_CONTROL_H
#define SCHED_CONTROL_H

#include <kernel/abi.h>
#include <patina.h>

/* Starts the system's own thread, and never returns. */
int sched_boot(void);
/* Starts a thread of a system part, and gives its id. */
int sched_launch(uint32_t thread);

/* Measures the meter's toll, by the time from one such call to the next. */
int sched_time_crossing(void);

/* Frees all of a component's threads, which have ended, and its blockpoints. A slot's domain may have this
 * bit set, if its present code has no main. */
#define RESET_WITHOUT_MAIN DOMAIN_LIMIT
int sched_component_reset(uint32_t domain);
int sched_component_start_main(uint32_t domain);

#define KEEPER_THREADS_ENDED 1 /* in a component with a main; the last one's status comes with it */
#define KEEPER_BUS_ERROR     2 /* The kernel has charged one to the component. */

/* The system's own thread waits in the name of its home. Gives a KEEPER_ value, or 0 if it was merely woken.
 */
int sched_keeper_wait(uint32_t domain, uint64_t deadline, PATINA_OUT int *status);
int sched_keeper_wake(uint32_t domain);

/* The first says that the domain has been closed. The second, which takes longer, then cancels all waits on
 * its locks, and so ends their loans. It does nothing once the next run has begun. */
int sched_component_closed(uint32_t domain);
int sched_cancel_waits(uint32_t domain);

/* Looks at a few threads from this one on. Gives the first that is in the domain, or was not looked at. */
int sched_skip_outsiders(uint32_t thread, uint32_t domain);
/* Hurries a thread out of a closed domain. Gives 1 if it is still there. */
int sched_evict(uint32_t thread, uint32_t domain);
/* If the thread is in the domain, runs it in the caller's place until it has left that or another. */
int sched_await_departure(uint32_t thread, uint32_t domain);
/* From the fault handler: the caller of the faulted domain gets -ECONNRESET, or the thread ends. */
int sched_unwind(void);
/* From the fault handler: the caller has come home, and stops if it is still suspended. */
int sched_came_home(void);
/* From the fault handler: waits until that thread's preemption lock may be free. */
int sched_await_holder(uint32_t holder);

#endif
