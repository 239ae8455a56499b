/* The scheduler, as those that end hangs may call it. Threads go by their index in the plan.
 *
 * A guard is a thread that goes before all others of its priority, and so gets past one that spins at the
 * highest. No budget throttles it. Its time goes on a tab, which it passes on to whoever caused its work. */
#ifndef SCHED_GUARDS_H
#define SCHED_GUARDS_H

#include <patina.h>

/* Makes a guard of the caller, or of a thread that has yet to be launched. */
int sched_guard_appoint(uint32_t thread);
/* Takes the caller's tab from the component's budget, as a debt if need be. */
int sched_guard_bill(uint32_t domain);
/* For longer work: it goes on at this priority and on the component's budget, until it rises again. */
int sched_guard_descend(uint32_t domain, uint32_t priority);
int sched_guard_rise(void);

/* These three do nothing for a component without a watchdog. The second comes before its main is started,
 * and takes effect when that first runs: at once if it has other threads instead, and else never. */
int sched_watchdog_start(uint32_t domain);
int sched_watchdog_start_with_main(uint32_t domain);
int sched_watchdog_stop(uint32_t domain);
/* Gives 1 for a miss, which stops the watchdog, and else 0. Bills the component. */
int sched_watchdog_wait(uint32_t domain);

/* Some threads of the component may have to leave a server. A kill of one thread says so by itself. */
int sched_sentry_alert(uint32_t domain);
/* Gives the domain of an alert, or the payer of a stopwatch that has rung. Any other result is no news. */
int sched_sentry_wait(uint64_t deadline, PATINA_OUT uint32_t *is_alert);

/* Bits of what sched_stopwatch_read() gives. */
#define STOPWATCH_CAN_RUN     1
#define STOPWATCH_AWAITS_LOCK 2 /* a mutex or a preemption lock */
#define STOPWATCH_IS_KILLED   4

/* A stopwatch counts a thread's time on the CPU. It rings, and stops, after this much more, or sooner if
 * the thread waits or ends or somebody has asked for less. */
int sched_stopwatch_set(uint32_t thread, uint32_t nanoseconds, uint32_t payer);
/* The count wraps round. */
int sched_stopwatch_read(uint32_t thread, PATINA_OUT uint32_t *nanoseconds);
/* Gives the thread that this one waits for, or -ESRCH. `wait` tells one of its waits from the next. */
int sched_awaited_owner(uint32_t thread, PATINA_OUT uint32_t *wait);
/* Gives 1 and its deadline, which wraps round, if that wait is the thread's last and has timed out. Else 0.
 */
int sched_wait_expiry(uint32_t thread, uint32_t wait, PATINA_OUT uint32_t *nanoseconds);

#endif
