/* What the scheduler's own paths do for a system that guards against hangs. In any other it is nothing. */
#ifndef SCHED_HANGS_H
#define SCHED_HANGS_H

#include "scheduler.h"

#ifdef WITH_HANGS
#include "hangs/stopwatch.h"

#define HAS_STOPWATCHES true
ALWAYS_INLINE bool has_stopwatch(const struct thread *thread) { return thread->care & CARE_STOPWATCH; }
#else
#define HAS_STOPWATCHES false
ALWAYS_INLINE bool has_stopwatch(const struct thread *) { return false; }
ALWAYS_INLINE bool stopwatch_resume(struct thread *) { return true; }
ALWAYS_INLINE void stopwatch_pause(struct thread *) {}
ALWAYS_INLINE void sentry_alert(uint32_t) {}
#endif

#endif
