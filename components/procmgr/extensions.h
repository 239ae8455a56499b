/* What procmgr does for a system that guards against hangs, can reboot, or has slots or seals. In any other
 * it is nothing. */
#ifndef PROCMGR_EXTENSIONS_H
#define PROCMGR_EXTENSIONS_H

#include "manager.h"
#include <console/line.h>

#ifdef WITH_HANGS
#include <stubs/sched/guards.h>

ALWAYS_INLINE void watchdog_start_with_main(const struct process *process)
{
    sched_watchdog_start_with_main(domain_of(process));
}
ALWAYS_INLINE void watchdog_start(const struct process *process) { sched_watchdog_start(domain_of(process)); }
ALWAYS_INLINE void watchdog_stop(const struct process *process) { sched_watchdog_stop(domain_of(process)); }
/* Its threads have to leave their servers from now on. */
ALWAYS_INLINE void grace_begin(const struct process *process) { sched_sentry_alert(domain_of(process)); }

/* hangs/stands.c. The first is for a thread that is about to leave a closed domain. */
void hang_report_own_stand(struct process *process);
/* Returns when no report of a hang needs the component's threads to stay where they are. */
void hang_complete_report(struct process *process);
/* hangs/grace.c: the keeper begins or ends its calls of patina_client_ended(). */
void grace_cover_keeper(const struct process *process, bool is_covered);
/* hangs/guards.c. The second returns unless the caller is a guard. */
void guards_launch(void);
void guard_begin(uint32_t thread);
#else
ALWAYS_INLINE void watchdog_start_with_main(const struct process *) {}
ALWAYS_INLINE void watchdog_start(const struct process *) {}
ALWAYS_INLINE void watchdog_stop(const struct process *) {}
ALWAYS_INLINE void grace_begin(const struct process *) {}
ALWAYS_INLINE void hang_report_own_stand(struct process *) {}
ALWAYS_INLINE void hang_complete_report(struct process *) {}
ALWAYS_INLINE void grace_cover_keeper(const struct process *, bool) {}
ALWAYS_INLINE void guards_launch(void) {}
ALWAYS_INLINE void guard_begin(uint32_t) {}
#endif

ALWAYS_INLINE void start_main(const struct process *process)
{
    watchdog_start_with_main(process);
    sched_component_start_main(domain_of(process));
}

#ifdef WITH_RESETS
#define CAN_REBOOT true
/* resets/record.c. A report replaces the last, whose further lines are then left out. */
void record_begin_report(uint32_t domain);
void record_add_line(uint32_t domain, const struct text *line);
/* resets/last_reset.c */
void last_reset_announce(void);
/* resets/chip_watchdog.c. The first gives the time of the next meal. */
uint64_t chip_watchdog_feed(uint64_t now);
void chip_watchdog_allow_for_end(void);
/* resets/reboot.c. It returns if the system is to stay off. */
void reboot_if_due(void);
#else
#define CAN_REBOOT false
ALWAYS_INLINE void record_begin_report(uint32_t) {}
ALWAYS_INLINE void record_add_line(uint32_t, const struct text *) {}
ALWAYS_INLINE void last_reset_announce(void) {}
ALWAYS_INLINE uint64_t chip_watchdog_feed(uint64_t) { return PATINA_FOREVER; }
ALWAYS_INLINE void chip_watchdog_allow_for_end(void) {}
ALWAYS_INLINE void reboot_if_due(void) {}
#endif

#ifdef WITH_UPDATES
/* updates/code.c. The last is with the lock held, at the end of a run: true if an update calls for the next.
 */
uint32_t slot_version(uint32_t domain);
bool slot_lacks_main(const struct process *process);
bool slot_wants_run(const struct process *process);
bool slot_restarts(struct process *process, bool faulted);
/* updates/calls.c: ends the trials whose time is up, and gives the end of the next. */
uint64_t trials_review(void);
/* updates/keeping.c: while there is no run, and before each. The second is false if the slot is empty. */
void slot_attend(struct process *process);
bool slot_prepare(struct process *process);
#else
ALWAYS_INLINE bool slot_lacks_main(const struct process *) { return false; }
ALWAYS_INLINE bool slot_wants_run(const struct process *) { return false; }
ALWAYS_INLINE uint64_t trials_review(void) { return PATINA_FOREVER; }
ALWAYS_INLINE void slot_attend(struct process *) {}
ALWAYS_INLINE bool slot_prepare(struct process *) { return true; }
#endif

#ifdef WITH_SEALED
static inline bool is_sealed(uint32_t domain)
{
    return domain >= DOMAIN_FIRST_APPLICATION && plan_of(process_at(domain))->is_sealed;
}
/* sealed/seals.c */
void seal_sweep(const struct process *process);
int seal_open(const struct process *process);
#else
ALWAYS_INLINE bool is_sealed(uint32_t) { return false; }
ALWAYS_INLINE void seal_sweep(const struct process *) {}
ALWAYS_INLINE int seal_open(const struct process *) { return 0; }
#endif

#endif
