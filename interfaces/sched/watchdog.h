/* The scheduler, as a component with a `watchdog` may call it. */
#ifndef SCHED_WATCHDOG_H
#define SCHED_WATCHDOG_H

int sched_watchdog_feed(void);

#endif
