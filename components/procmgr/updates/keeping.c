/* What a slot's keeper does between two runs. */
#include "slots.h"
#include <text/text.h>

static void announce_roll_back(const struct slot *slot)
{
    struct text *line = report_buffer();
    line->length = 0;
    text_add(line, "patina: version ");
    text_add_unsigned(line, slot->present.version);
    text_add(line, " of ");
    text_add(line, procmgr_plan.names[slot->domain]);
    text_add(line, slot->has_timed_out ? " was not confirmed in time" : " faulted on trial");
    text_add(line, ", so it goes back to ");
    text_add_unsigned(line, slot->previous.version);
    report_send(slot->domain);
}

/* Only the keeper ends this state, so it needs no lock until then. */
static void roll_back_if_due(struct slot *slot)
{
    if (READ_ONCE(slot->state) != SLOT_FAILED)
        return;
    announce_roll_back(slot);
    int error = system_call4(procmgr_updates_plan.roll_back_slot, slot->domain, 0, 0, 0).status;
    lock(&process_lock);
    slot->present = error ? (struct code){0} : slot->previous;
    slot->state = SLOT_SETTLED;
    slot->has_timed_out = false;
    unlock(&process_lock);
}

void slot_attend(struct process *process)
{
    struct slot *slot = slot_at(domain_of(process));
    if (!slot || !READ_ONCE(slot->wants_run))
        return;
    roll_back_if_due(slot);
    lock(&process_lock);
    bool is_idle = process->phase == PHASE_IDLE || process->phase == PHASE_ENDED;
    if (is_idle && plan_of(process)->starts_at_boot) {
        if (process->phase == PHASE_ENDED)
            system_awaits_again(process);
        process->restarts += process->has_run;
        process_start(process);
    } else if (is_idle && slot->state != SLOT_FAILED) { /* Only its starter has its argument. */
        slot->wants_run = false;
        patina_blockpoint_wake_all(&process->changed);
    }
    unlock(&process_lock);
}

/* With the lock held. */
static void end_without_run(struct process *process)
{
    process->status = -ENOEXEC;
    process->init_is_over = true;
    system_attend();
    process_has_ended(process);
}

bool slot_prepare(struct process *process)
{
    struct slot *slot = slot_at(domain_of(process));
    if (!slot)
        return true;
    roll_back_if_due(slot);
    lock(&process_lock);
    while (slot->state == SLOT_HELD)
        process_await_change(process, slot->holder, PATINA_FOREVER);
    /* If this run has been ended already, the next one takes up what is wanted. */
    bool is_starting = process->phase == PHASE_STARTING && slot->state != SLOT_FAILED;
    if (is_starting) {
        slot->wants_run = false;
        if (slot->state == SLOT_AWAITS_RUN) {
            slot->state = SLOT_ON_TRIAL;
            slot->trial_ends = clock_now() + slot->trial;
            system_attend();
        }
        if (!slot->present.exists)
            end_without_run(process);
    }
    bool runs = process->phase != PHASE_ENDED && process->phase != PHASE_IDLE;
    unlock(&process_lock);
    return runs;
}
