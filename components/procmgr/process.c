/* The phases of a process, and the calls by which components drive them. Whoever ends a run only
 * closes the domain, which takes constant time; the keeper does the rest. */
#include "extensions.h"
#include <procmgr/procmgr.h>
#include <stubs/sources.h>

struct lock process_lock;

void process_set_state(const struct process *process, enum domain_state state)
{
    if (!the_system.is_ending || state == DOMAIN_CLOSED)
        require(system_call4(plan_of(process)->domain_slot, DOMAIN_SET_STATE, state, 0, 0).status == 0);
}

void stop_applications(void)
{
    for (uint32_t domain = DOMAIN_FIRST_APPLICATION; domain < procmgr_plan.domain_count; domain++)
        process_set_state(process_at(domain), DOMAIN_CLOSED);
}

void process_start(struct process *process)
{
    process->phase = PHASE_STARTING;
    process->restarts_in_run = 0;
    sched_keeper_wake(domain_of(process));
}

enum ending process_end(struct process *process, int status, enum end_cause cause)
{
    const struct process_plan *plan = plan_of(process);
    if (process->phase != PHASE_STARTING && process->phase != PHASE_RUNNING)
        return ENDING_NOT_OURS;
    process->status = status;
    bool faulted = cause == BY_FAULT, exited = cause == BY_EXIT;
    bool restarts = faulted ? plan->on_fault == ON_FAULT_RESTART : exited && plan->restarts_after_exit;
    process->restarts_next = restarts && process->restarts_in_run < plan->max_restarts;
#ifdef WITH_RESTARTS
    process->restarts_next |= process->is_asked_to_restart;
#endif
#ifdef WITH_UPDATES
    process->restarts_next |= slot_restarts(process, faulted);
#endif
    bool ends_system = !process->restarts_next && system_ends_with(process, faulted);
    /* Stops all applications first: an urgent one that met the closed domain could retry for good. */
    if (ends_system)
        system_attend();
    process_set_state(process, DOMAIN_CLOSED);
    sched_component_closed(domain_of(process));
    process->phase = PHASE_ENDING;
    process->reporter = faulted ? own_thread_id() : 0;
    /* The system's end takes every component's threads away, which is no exit to speak of. */
    if (exited && status != 0 && plan->is_server && the_system.is_ending == ends_system) {
        process->reporter = own_thread_id();
        report_without_thread(plan->report, FAULT_CLOSED, status);
    }
    if (ends_system && CAN_REBOOT)
        stop_applications(); /* One that spins at the top priority must not hold up a reboot. */
    if (ends_system)
        return ENDING_OF_SYSTEM;
    if (plan->is_manager) {
        system_attend();
        return ENDING_OF_RUN;
    }

    grace_begin(process);
    /* The keeper may be stuck in patina_init(). It is woken under the lock, so that a thread that goes
     * on to lend it priority never finds it asleep. */
    sched_evict(plan->keeper, domain_of(process));
    sched_keeper_wake(domain_of(process));
    patina_blockpoint_wake_all(&process->changed);
    return ENDING_OF_RUN;
}

static enum ending end_with_lock(struct process *process, int status, enum end_cause cause)
{
    lock(&process_lock);
    enum ending ending = process_end(process, status, cause);
    unlock(&process_lock);
    sched_cancel_waits(domain_of(process));
    return ending;
}

void process_exit(struct process *process, int status)
{
    if (end_with_lock(process, status, BY_EXIT) == ENDING_OF_SYSTEM)
        system_finish();
}

enum ending process_fault(struct process *process)
{
    return end_with_lock(process, PATINA_STATUS_FAULTED, BY_FAULT);
}

/* A started process never ends the system, unless it faults. */
void process_kill(struct process *process)
{
    if (process_end(process, PATINA_STATUS_KILLED, BY_KILL) == ENDING_NOT_OURS && process->restarts_next) {
        process->restarts_next = false;
        process->status = PATINA_STATUS_KILLED;
        sched_keeper_wake(domain_of(process));
    }
}

void process_release(struct process *process)
{
    process->phase = PHASE_IDLE;
    process->is_orphan = false;
    process->handle->owner = 0;
    sched_unbind(process->handle->id);
}

void process_has_ended(struct process *process)
{
    process->phase = PHASE_ENDED;
    if (HAS(CHILDREN) && process->is_orphan)
        process_release(process);
    else if (HAS(CHILDREN) && process->handle->owner)
        sched_fire(process->handle->id);
    patina_blockpoint_wake_all(&process->changed);
}

int process_await_change(struct process *process, uint32_t helper, uint64_t deadline)
{
    patina_checkpoint_t checkpoint = {{.flags = helper ? SCHED_WAITS_THROUGH_INTERRUPT : 0}};
    blockpoint_checkpoint(process->changed, &checkpoint);
    unlock(&process_lock);
    int error = blockpoint_block(process->changed, &checkpoint, helper, deadline);
    lock(&process_lock);
    return error;
}

static bool may_start(uint32_t parent, uint32_t child)
{
    struct numbers children = children_of(plan_of(process_at(parent)));
    for (uint32_t i = 0; i < children.count; i++) {
        if (children.each[i] == child)
            return true;
    }
    return false;
}

int procmgr_create(uint32_t domain, uint32_t argument)
{
    if (!may_start(caller_domain(), domain))
        return -EPERM;
    struct process *process = process_at(domain);
    int result = -EBUSY;
    lock(&process_lock);
    if (process->phase == PHASE_IDLE) {
        handle_issue(&procmgr_plan.processes, index_of(process), caller_domain());
        require(sched_bind(process->handle->id, caller_domain()) == 0);
        result = (int)process->handle->id;
        *process->argument = argument;
        process_start(process);
    }
    unlock(&process_lock);
    return result;
}

int procmgr_argument(void) { return HAS(CHILDREN) ? (int)*process_at(caller_domain())->argument : 0; }
int procmgr_restarts(void) { return (int)process_at(caller_domain())->restarts; }

/* The return traps, since the domain is closed by then. */
int procmgr_exit(int status)
{
    process_exit(process_at(caller_domain()), status);
    return 0;
}

static struct process *own_child(uint32_t id)
{
    return HAS(CHILDREN) ? handle_find(&procmgr_plan.processes, id, caller_domain()) : NULL;
}

int procmgr_kill(uint32_t id)
{
    lock(&process_lock);
    struct process *process = own_child(id);
    if (process)
        process_kill(process);
    unlock(&process_lock);
    if (process)
        sched_cancel_waits(domain_of(process));
    return process ? 0 : -EBADF;
}

static int read_status(const struct process *process, int *status)
{
    if (!process)
        return -EBADF;
    *status = process->status;
    return process->phase == PHASE_ENDED ? 0 : -EAGAIN;
}

int procmgr_status(uint32_t id, int *status)
{
    lock(&process_lock);
    int result = read_status(own_child(id), status);
    unlock(&process_lock);
    return result;
}

int procmgr_join(uint32_t id, uint64_t deadline, int *status)
{
    lock(&process_lock);
    struct process *process = own_child(id);
    int result = read_status(process, status);
    while (result == -EAGAIN && (result = process_await_change(process, 0, deadline)) == 0)
        result = own_child(id) ? read_status(process, status) : -EIDRM;
    if (result == 0)
        process_release(process);
    unlock(&process_lock);
    return result;
}
