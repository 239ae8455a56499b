/* The calls of a slot, of its updaters and of its writer, and the end of a trial's time. */
#include "slots.h"
#include <handle/neighbours.h>
#include <procmgr/updates.h>
#include <procmgr/writing.h>

int procmgr_slot_status(uint32_t domain, patina_slot_t *status)
{
    const struct slot *slot = slot_at(domain);
    if (!slot ||
        !are_related(procmgr_updates_plan.may_ask, procmgr_plan.domain_count, caller_domain(), domain))
        return -EPERM;
    lock(&process_lock);
    *status = (patina_slot_t){slot->present.version, slot->state > SLOT_HELD};
    unlock(&process_lock);
    return 0;
}

/* The threads of the run before have all left by the time that a trial begins. */
int procmgr_slot_confirm(void)
{
    struct slot *slot = slot_at(caller_domain());
    lock(&process_lock);
    if (slot && slot->state == SLOT_ON_TRIAL)
        slot->state = SLOT_SETTLED;
    unlock(&process_lock);
    return 0;
}

/* With the lock held. Its keeper goes on to the next run, from wherever it is. */
static void replace_run(struct slot *slot, enum slot_state state)
{
    slot->state = state;
    slot->wants_run = slot->is_being_replaced = true;
    if (process_end(process_at(slot->domain), PATINA_STATUS_KILLED, BY_KILL) == ENDING_NOT_OURS)
        sched_keeper_wake(slot->domain);
    slot->is_being_replaced = false;
}

int procmgr_slot_hold(uint32_t domain)
{
    struct slot *slot = slot_at(domain);
    lock(&process_lock);
    int error = slot && slot->state == SLOT_SETTLED && !the_system.is_ending ? 0 : -EBUSY;
    if (!error) {
        slot->holder = own_thread_id();
        replace_run(slot, SLOT_HELD);
    }
    unlock(&process_lock);
    if (!error)
        sched_cancel_waits(domain);
    return error;
}

int procmgr_slot_release(uint32_t domain, uint32_t version, uint32_t has_main)
{
    struct slot *slot = slot_at(domain);
    lock(&process_lock);
    int error = slot && slot->state == SLOT_HELD ? 0 : -EINVAL;
    if (!error) {
        slot->previous = slot->present;
        slot->present = (struct code){version, true, has_main != 0};
        slot->state = SLOT_AWAITS_RUN;
        patina_blockpoint_wake_all(&process_at(domain)->changed);
    }
    unlock(&process_lock);
    return error;
}

/* The wait is cancelled if the caller's own run has ended, as when a slot updates itself. */
int procmgr_slot_await(uint32_t domain)
{
    const struct slot *slot = slot_at(domain);
    if (!slot)
        return -EINVAL;
    struct process *process = process_at(domain);
    lock(&process_lock);
    while ((slot->wants_run || process->phase == PHASE_STARTING) &&
           process_await_change(process, process->keeper, PATINA_FOREVER) == 0) {
    }
    unlock(&process_lock);
    return 0;
}

uint64_t trials_review(void)
{
    uint64_t next = PATINA_FOREVER, now = clock_now();
    for (uint32_t i = 0; i < procmgr_updates_plan.slot_count; i++) {
        struct slot *slot = &procmgr_updates_plan.slots[i];
        if (READ_ONCE(slot->state) != SLOT_ON_TRIAL)
            continue;
        lock(&process_lock);
        bool is_over = slot->state == SLOT_ON_TRIAL && slot->trial_ends <= now && !the_system.is_ending;
        if (is_over) {
            slot->has_timed_out = true;
            replace_run(slot, SLOT_FAILED);
        } else if (slot->trial_ends > now && slot->trial_ends < next) {
            next = slot->trial_ends;
        }
        unlock(&process_lock);
        if (is_over)
            sched_cancel_waits(slot->domain);
    }
    return next;
}
