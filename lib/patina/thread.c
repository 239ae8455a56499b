#include "thread_record.h"
#include <runtime/runtime.h>
#include <stubs/capmgr.h>
#include <stubs/sched.h>

/* For libraries that keep something for each thread. Where nothing defines them, the linker drops the calls.
 */
WEAK void patina_runtime_thread_ends(void);
WEAK void patina_runtime_thread_was_killed(uint32_t id);

static int run_thread(void)
{
    const struct thread_record *record = thread_record_of(own_thread_id());
    return record->entry(record->arg);
}

/* A sealed component does not take the scheduler's word that a stack is out of use. The lock keeps the
 * thread's place from its next creator meanwhile. */
static int free_for_certain(uint32_t id, uint32_t *stack)
{
    libc_lock();
    int error = sched_thread_free(id);
    if (!error) {
        require(give_stack(id, 0, 0) == 0);
        *stack = __atomic_exchange_n(&thread_record_of(id)->stack, 0, __ATOMIC_RELAXED);
    }
    libc_unlock();
    return error;
}

static int reserve_for_certain(const patina_thread_params_t *params)
{
    libc_lock();
    int id = sched_thread_reserve(params->priority, params->slice, params->deadline);
    require(id < 0 || give_stack((uint32_t)id, 0, 0) == 0);
    libc_unlock();
    return id;
}

/* Frees a thread that has ended or never started. Of several who try, one succeeds. */
static int release_thread(uint32_t id)
{
    uint32_t stack = READ_ONCE(thread_record_of(id)->stack);
    int error = SEALED ? free_for_certain(id, &stack) : sched_thread_free(id);
    if (!error && stack) {
        if (hooks.paint_stack) /* Another thread may be reading it. */
            libc_lock();
        PRIVATE(free_pages)(stack);
        if (hooks.paint_stack)
            libc_unlock();
    }
    return error;
}

static void reclaim_stacks(void)
{
    for (uint32_t i = 0; i < patina_runtime_plan.thread_count; i++) {
        uint32_t id = READ_ONCE(patina_runtime_threads[i].detached);
        if (id && release_thread(id) != -EAGAIN)
            REPLACE(patina_runtime_threads[i].detached, id, 0);
    }
}

static int make_stack(struct thread_record *record, uintptr_t *pointer)
{
    const struct runtime_plan *plan = &patina_runtime_plan;
    uint64_t bytes = record->params.stack_size ? record->params.stack_size : plan->stack_bytes;
    bytes = bytes < RUNTIME_LEAST_STACK ? RUNTIME_LEAST_STACK : bytes;
    if (plan->tls.reserve > RUNTIME_TLS_IN_STACK)
        bytes += plan->tls.reserve;
    struct capmgr_mapping stack;
    int error = PRIVATE(alloc_stack)((uint32_t)((bytes + PATINA_PAGE_SIZE - 1) / PATINA_PAGE_SIZE), &stack);
    if (error)
        return error;
    record->stack = stack.address;
    record->stack_bytes = stack.bytes;
    *pointer = stack.address + stack.bytes - plan->tls.reserve;
    CALL_HOOK(paint_stack, stack.address, *pointer);
    tls_fill(*pointer);
    return 0;
}

static int create(patina_thread_t *thread, int (*entry)(void *arg), void *arg,
                  const patina_thread_params_t *params, void (*prepare)(uint32_t id))
{
    if (!thread || !entry || !params)
        return -EINVAL;
    hooks.run_thread = run_thread;
    CALL_HOOK(reclaim_stacks);

    uint32_t id;
    int error =
        store_id(&id, SEALED ? reserve_for_certain(params)
                             : sched_thread_reserve(params->priority, params->slice, params->deadline));
    if (error)
        return error;
    struct thread_record *record = thread_record_of(id);
    *record = (struct thread_record){.entry = entry, .arg = arg, .params = *params};
    uintptr_t pointer;
    error = make_stack(record, &pointer);
    if (error) {
        release_thread(id);
        return error;
    }
    thread->id = id;
    require(!SEALED || give_stack(id, pointer, record->stack) == 0);
    if (prepare)
        prepare(id);
    return sched_thread_start(id, pointer, record->stack);
}

int patina_thread_create(patina_thread_t *thread, int (*entry)(void *arg), void *arg,
                         const patina_thread_params_t *params)
{
    return create(thread, entry, arg, params, NULL);
}

static void suspend_reserved(uint32_t id) { sched_thread_suspend(id); }

int patina_thread_create_suspended(patina_thread_t *thread, int (*entry)(void *arg), void *arg,
                                   const patina_thread_params_t *params)
{
    return create(thread, entry, arg, params, suspend_reserved);
}

ALWAYS_INLINE bool is_self_at_home(patina_thread_t thread)
{
    return thread.id == own_thread_id() && !caller_domain();
}

int patina_thread_set_params(patina_thread_t thread, const patina_thread_params_t *params)
{
    if (!is_self_at_home(thread) && !thread_exists(thread))
        return -EBADF;
    if (!params)
        return -EINVAL;
    /* Recorded first, since the call may switch to a thread that asks for them. */
    patina_thread_params_t *recorded = &thread_record_of(thread.id)->params, old = *recorded;
    unsigned priority = recorded->priority = params->priority;
    patina_time_t slice = recorded->slice = params->slice, deadline = recorded->deadline = params->deadline;
    int error = sched_thread_configure(thread.id, priority, slice, deadline);
    if (error)
        *recorded = old;
    return error;
}

int patina_thread_get_params(patina_thread_t thread, patina_thread_params_t *params)
{
    if (!thread_exists(thread))
        return -EBADF;
    *params = thread_record_of(thread.id)->params;
    if (params->priority == 0)
        params->priority = patina_runtime_plan.priority;
    return 0;
}

patina_thread_t patina_thread_self(void) { return (patina_thread_t){own_thread_id()}; }
void patina_thread_yield(void) { sched_thread_yield(); }
int patina_thread_sleep_until(patina_time_t deadline) { return sched_thread_sleep(deadline); }

/* The scheduler refuses a visitor: a server has no right to end its client's thread. */
void patina_thread_exit(int status)
{
    patina_runtime_thread_ends();
    CALL_HOOK(flush_line);
    sched_thread_exit(status);
    raise_abort();
}

static int kill_self(void)
{
    CALL_HOOK(flush_line);
    return sched_thread_kill(own_thread_id());
}

static int kill_other(uint32_t id)
{
    int error = sched_thread_kill(id);
    if (!error)
        patina_runtime_thread_was_killed(id);
    return error;
}

/* While the caller has the C library's lock, the other is not halfway through a change of the heap.
 * The same rule keeps the caller going until it has let go. */
static int stop_other(uint32_t id, int (*stop)(uint32_t id))
{
    libc_lock_to_kill(id);
    int error = stop(id);
    libc_unlock();
    return error;
}

/* The stopped thread may have a wake-up that it had not yet used, or not yet given. A spurious one does
 * no harm, and if this thread is killed in turn, its killer starts over. */
static void make_up_for_wake_ups(void)
{
    for (int next = 0; (next = sched_blockpoints_nudge((uint32_t)next)) > 0;) {
    }
    CALL_HOOK(thread_killed);
    CALL_HOOK(nudge_handlers);
}

int patina_thread_kill(patina_thread_t thread)
{
    if (!thread_exists(thread))
        return -EBADF;
    int error = thread.id == own_thread_id() ? kill_self() : stop_other(thread.id, kill_other);
    if (error && error != -EBADF) /* A more urgent thread may have joined it already. */
        return error;
    make_up_for_wake_ups();
    return 0;
}

int patina_thread_suspend(patina_thread_t thread)
{
    if (!thread_exists(thread))
        return -EBADF;
    if (thread.id == own_thread_id())
        return sched_thread_suspend(thread.id);
    int error = stop_other(thread.id, sched_thread_suspend);
    if (!error)
        make_up_for_wake_ups();
    return error;
}

int patina_thread_resume(patina_thread_t thread)
{
    return thread_exists(thread) ? sched_thread_resume(thread.id) : -EBADF;
}

int patina_thread_interrupt(patina_thread_t thread)
{
    return thread_exists(thread) ? sched_thread_interrupt(thread.id) : -EBADF;
}

int patina_thread_get_exit_status(patina_thread_t thread, int *status)
{
    int got, error = thread_look_up(thread.id, &got);
    if (!error && status)
        *status = got;
    return error;
}

int patina_thread_join_until(patina_thread_t thread, int *status, patina_time_t deadline)
{
    int got, error = thread_look_up(thread.id, &got);
    if (error == -EAGAIN) {
        if (thread_record_of(thread.id)->detached == thread.id)
            return -EINVAL;
        error = sched_thread_wait(thread.id, deadline);
        if (!error && thread_look_up(thread.id, &got) < 0)
            return -EIDRM;
    }
    if (error)
        return error;
    if (release_thread(thread.id) < 0)
        return -EIDRM;
    if (status)
        *status = got;
    return 0;
}

int patina_thread_join(patina_thread_t thread, int *status)
{
    return patina_thread_join_until(thread, status, PATINA_FOREVER);
}

int patina_thread_detach(patina_thread_t thread)
{
    if (!thread_exists(thread))
        return -EBADF;
    if (thread_record_of(thread.id)->detached == thread.id)
        return -EINVAL;
    hooks.reclaim_stacks = reclaim_stacks;
    WRITE_ONCE(thread_record_of(thread.id)->detached, thread.id);
    return 0;
}
