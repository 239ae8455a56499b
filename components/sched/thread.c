/* The life of a thread. */
#include "scheduler.h"

/* A shorter slice would be spent on switching. */
#define SLICE_MIN PATINA_US(5)

ALWAYS_INLINE struct thread *own_thread(uint32_t id)
{
    return handle_find(&sched_plan.threads, id, caller_domain());
}
static struct component *component_of(const struct thread *thread)
{
    return &sched_plan.components[thread->handle.owner];
}

static int check_priority(uint32_t priority)
{
    if (priority < PATINA_PRIORITY_MIN || priority > PATINA_PRIORITY_MAX)
        return -EINVAL;
    return priority > sched_plan.components[caller_domain()].max_priority ? -EPERM : 0;
}

static void set_timing(struct thread *thread, uint64_t slice, uint64_t deadline)
{
    slice = slice > 0 && slice < SLICE_MIN ? SLICE_MIN : slice;
    if (slice != thread->slice)
        thread->slice_left = 0;
    thread->slice = slice;
    ready_set_deadline(thread, deadline);
    thread->is_metered = slice > 0 || thread->budget;
}

struct thread *thread_reserve(uint32_t home, uint32_t priority)
{
    struct thread *thread = handle_take(&sched_plan.threads, &sched_plan.components[home].threads, home);
    if (thread) {
        thread->state = THREAD_RESERVED;
        thread->has_stack = false;
        thread->base_priority = (uint8_t)priority;
        set_timing(thread, 0, 0);
    }
    return thread;
}

int thread_set_stack(struct thread *thread, uintptr_t stack, uintptr_t bottom)
{
    int error = stack ? thread_control(thread, THREAD_SET_STACK, stack, bottom) : -EINVAL;
    thread->has_stack = !error;
    return error;
}

void thread_launch(struct thread *thread)
{
    require(thread_control(thread, THREAD_START, thread->handle.id, 0) == 0);
    component_of(thread)->live_threads++;
    thread->state = THREAD_READY;
    TRACE(TRACE_START, thread->handle.id, thread->base_priority);
    thread->evicted_from = 0;
    thread->slice_left = 0;
    thread->priority = thread->base_priority;
    thread->donor = thread;
    thread->needs_care = thread->is_metered;
    ready_release_now(thread);
    ready_add_back(thread);
}

/* The thread is at home, and not waiting. What is lent to it goes on to the lenders by pass_loan_on(). */
void thread_end(struct thread *thread, int status)
{
    struct component *component = component_of(thread);
    unthrottle(thread);
    thread->state = THREAD_ENDED;
    TRACE(TRACE_END, thread->handle.id, status);
    thread->status = status;
    thread->base_priority = 0;
    mark_stale(thread);
    if (thread->departed.borrower == thread)
        call_in_loan(&thread->departed); /* It is stale, so a later step lowers it. */
    wake_all_later(&thread->departed, 0);
    if (READY_IS_CONSTANT_TIME)
        wake_all(&thread->ended, 0);
    else
        wake_all_later(&thread->ended, 0); /* Ranking a joiner would make this step too long. */
    if (--component->live_threads == 0 && component->main_started) {
        component->finished = true;
        component->last_status = status;
        wake_all_later(component->keeper_bell, 0);
    }
}

/* At home it ends now. In a server it goes on until it comes home, and traps there. */
void thread_recall(struct thread *thread)
{
    thread->evicted_from = DOMAIN_LIMIT;
    bool at_home = thread_control(thread, THREAD_RECALL, 0, 0);
    if (at_home)
        thread->deadline = TIME_NEVER; /* Its end makes it stale, which leaves the alarm to a later step. */
    wait_cancel(thread, at_home);
    if (at_home)
        thread_end(thread, PATINA_STATUS_KILLED);
}

/* Frees a thread that is not alive. False if it did a step of tidying instead. */
bool thread_release(struct thread *thread)
{
    if (help_to_drain(&thread->ended) || help_to_drain(&thread->departed))
        return false;
    if (queue_first(&thread->lenders)) {
        pass_loan_on(thread);
        return false;
    }
    if (timeout_is_filed(&thread->alarm.timeout)) {
        alarm_unfile(&thread->alarm);
        return false;
    }
    unmark_stale(thread);
    if (thread->state == THREAD_ENDED)
        ready_remove(thread);
    thread->state = THREAD_FREE;
    handle_give_back(&component_of(thread)->threads, &thread->handle);
    return true;
}

int sched_thread_yield(void)
{
    scheduler.current->slice_left = 0;
    ready_move_back(scheduler.current);
    return 0;
}

int sched_thread_sleep(uint64_t deadline)
{
    int result = wait_unless_cancelled(NULL, deadline);
    if (result != -ETIMEDOUT)
        return result;
    /* A periodic task that has fallen behind still starts a new job. */
    ready_release_at(scheduler.current, deadline);
    if (!READY_IS_CONSTANT_TIME)
        inherit(scheduler.current);
    return 0;
}

int sched_thread_reserve(uint32_t priority, uint64_t slice, uint64_t deadline)
{
    int error = check_priority(priority);
    if (error)
        return error;
    struct thread *thread = thread_reserve(caller_domain(), priority);
    if (!thread)
        return -ENOMEM;
    set_timing(thread, slice, deadline);
    return (int)thread->handle.id;
}

/* Main's reservation is procmgr's to use, though the component could guess its id. */
static struct thread *own_thread_but_reserved_main(uint32_t id)
{
    struct thread *thread = own_thread(id);
    return thread && thread != component_of(thread)->main ? thread : NULL;
}

int sched_thread_start(uint32_t id, uint32_t stack, uint32_t stack_bottom)
{
    struct thread *thread = own_thread_but_reserved_main(id);
    if (!thread || thread->state != THREAD_RESERVED)
        return -EBADF;
    if (!thread->has_stack) {
        int error = stack_bottom ? thread_set_stack(thread, stack, stack_bottom) : -EINVAL;
        return error ? error : call_again();
    }
    thread_launch(thread);
    return 0;
}

int sched_thread_configure(uint32_t id, uint32_t priority, uint64_t slice, uint64_t deadline)
{
    struct thread *thread = own_thread(id);
    int error = thread ? check_priority(priority) : -EBADF;
    if (error || !thread_is_alive(thread))
        return error;
    unthrottle(thread);
    thread->goes_back = priority != thread->base_priority && thread != scheduler.current;
    thread->base_priority = (uint8_t)priority;
    set_timing(thread, slice, deadline);
    ready_rank_again(thread);
    mark_stale(thread);
    return 0;
}

int sched_thread_exit(int status)
{
    if (scheduler.current->handle.owner != caller_domain())
        return -EPERM;
    thread_end(scheduler.current, status);
    return 0;
}

int sched_thread_kill(uint32_t id)
{
    struct thread *thread = own_thread(id);
    if (!thread)
        return -EBADF;
    if (thread_is_alive(thread))
        thread_recall(thread);
    return 0;
}

int sched_thread_wait(uint32_t id, uint64_t deadline)
{
    struct thread *thread = own_thread(id);
    if (!thread || thread->state == THREAD_RESERVED)
        return -EBADF;
    if (thread == scheduler.current)
        return -EDEADLK;
    return thread->state == THREAD_ENDED ? 0 : wait_unless_cancelled(&thread->ended, deadline);
}

int sched_thread_status(uint32_t id, int *status)
{
    const struct thread *thread = own_thread(id);
    if (!thread)
        return -EBADF;
    *status = thread->status;
    return thread->state == THREAD_ENDED ? 0 : -EAGAIN;
}

int sched_thread_free(uint32_t id)
{
    struct thread *thread = own_thread_but_reserved_main(id);
    if (!thread)
        return -EBADF;
    if (thread_is_alive(thread))
        return -EAGAIN;
    return thread_release(thread) ? 0 : call_again();
}
