#include <patina.h>
#include <stubs/sched/watchdog.h>

int patina_watchdog_feed(void) { return sched_watchdog_feed(); }
