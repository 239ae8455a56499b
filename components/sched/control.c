/* The boot, and the scheduler's part in beginning and ending a component's run. See control.h. */
#include "cycles.h"
#include "firing.h"
#include "hangs.h"
#include "life.h"
#include <sched/control.h>

#define LOCKS_AT_A_TIME   8
#define THREADS_AT_A_TIME (HAS_SLOW_CODE && HAS_STOPWATCHES ? 2 : 3)

static struct thread *thread_at(uint32_t index)
{
    require(index < sched_plan.thread_count);
    return handle_at(&sched_plan.threads, index);
}

static struct component *component_at(uint32_t domain)
{
    require(domain < sched_plan.domain_count);
    return component_in(domain);
}

static struct lock_pool *locks_at(uint32_t domain)
{
    require(domain < sched_plan.domain_count);
    return &sched_plan.locks[domain];
}

int sched_launch(uint32_t index)
{
    struct thread *thread = thread_at(index);
    const struct thread_plan *plan = &sched_plan.thread_plans[index];
    require(thread->state == THREAD_FREE && plan->priority > 0);
    handle_issue(&sched_plan.threads, index, plan->home);
    thread->base_priority = plan->priority;
    thread_launch(thread);
    return (int)thread->handle.id;
}

int sched_boot(void)
{
    alarm_reset();
    end_step();
    for (uint32_t domain = 0, first_lock = 0; domain < sched_plan.domain_count; domain++) {
        struct handle_pool *threads = &component_in(domain)->threads, *locks = &sched_plan.locks[domain].pool;
        threads->first = plan_of(domain)->first_thread;
        threads->count = plan_of(domain)->thread_count;
        locks->first = first_lock;
        first_lock += locks->count = sched_plan.lock_counts[domain];
    }
    for (uint32_t index = 0; index < sched_plan.thread_count; index++) {
        struct thread *thread = thread_at(index);
        const struct thread_plan *plan = &sched_plan.thread_plans[index];
        const struct component_plan *component = plan_of(plan->acts_for);
        thread->slot = SLOT_FIRST_FREE + 2 * index;
        thread->acts_for = plan->acts_for;
        thread->donor = thread;
        if (HAS(BUDGETS))
            thread->own_payer->budget = component->budget;
        if (HAS(PREEMPTION_LOCKS) && component->lockable_domains)
            thread->care = CARE_PREEMPTION_LOCK;
        if (plan->stack)
            require(thread_set_stack(thread, plan->stack, 0) == 0);
    }
    source_bind(sched_plan.console_device, sched_plan.console_driver);
    scheduler.current = thread_at(sched_plan.boot_thread);
    return sched_launch(sched_plan.boot_thread);
}

/* The meter misses less at a switch than a way out and in again, and a change of address space. A call to a
 * resident has no such change, so a quarter is added for it. */
int sched_time_crossing(void)
{
    if (!HAS(BUDGETS))
        return 0;
    ticks_t previous = timing.now;
    uint32_t crossing = (uint32_t)(read_clock() - previous);
    timing.meter.toll = crossing + (crossing + 3) / 4;
    return 0;
}

/* No thread is inside the component, so none waits on its blockpoints. */
static void free_some_locks(struct handle_pool *pool, uint32_t from)
{
    for (uint32_t i = from; i < from + LOCKS_AT_A_TIME && i < pool->touched; i++) {
        struct handle *lock = handle_at(&sched_plan.blockpoints[KIND_LOCK], pool->first + i);
        if (lock->owner)
            handle_give_back(pool, lock);
    }
}

int sched_component_reset(uint32_t domain)
{
#ifdef WITH_UPDATES
    bool wants_main = !(domain & RESET_WITHOUT_MAIN);
    domain &= ~RESET_WITHOUT_MAIN;
#else
    bool wants_main = true;
#endif
    struct component *component = component_at(domain);
    struct lock_pool *locks = locks_at(domain);
    uint32_t cursor = component->reset_cursor, threads = component->threads.touched;
    require(component->live_threads == 0);
    if (cursor < threads) {
        struct thread *thread = thread_at(component->threads.first + cursor);
        component->reset_cursor += thread->state == THREAD_FREE || thread_release(thread);
        return call_again();
    }
    if (cursor - threads < locks->pool.touched) {
        free_some_locks(&locks->pool, cursor - threads);
        component->reset_cursor += LOCKS_AT_A_TIME;
        return call_again();
    }
    component->reset_cursor = 0;
    locks->to_cancel = 0;
    component->main_started = component->finished = component->has_bus_error = false;
    /* Reserved now, so that patina_init() cannot use up its place. */
    component->main =
        wants_main && plan_of(domain)->main_stack ? thread_reserve(domain, plan_of(domain)->priority) : NULL;
    return 0;
}

int sched_component_start_main(uint32_t domain)
{
    struct component *component = component_at(domain);
    if (!component->main)
        return 0;
    if (!component->main->has_stack) {
        call_again();
        preemption_point_if_slow();
        require(thread_set_stack(component->main, plan_of(domain)->main_stack, 0) == 0);
        return 0;
    }
    component->main_started = true;
    thread_launch(component->main);
    component->main = NULL;
    return 0;
}

int sched_keeper_wait(uint32_t domain, uint64_t deadline, int *status)
{
    struct component *component = component_at(domain);
    if (HAS(LATE_ABORTS) && component->has_bus_error) {
        component->has_bus_error = false;
        return KEEPER_BUS_ERROR;
    }
    if (component->finished) {
        component->finished = false;
        *status = component->last_status;
        return KEEPER_THREADS_ENDED;
    }
    if (!component->keeper_woken)
        return wait_plainly(&component->keeper_bell, deadline);
    component->keeper_woken = false;
    return 0;
}

int sched_keeper_wake(uint32_t domain)
{
    struct component *component = component_at(domain);
    component->keeper_woken = true;
    wake_one_rarely(&component->keeper_bell);
    return 0;
}

int sched_component_closed(uint32_t domain)
{
    struct lock_pool *locks = locks_at(domain);
    locks->to_cancel = locks->pool.touched;
    return 0;
}

int sched_cancel_waits(uint32_t domain)
{
    struct lock_pool *locks = locks_at(domain);
    for (int left = LOCKS_AT_A_TIME; left > 0 && locks->to_cancel > 0; left--) {
        uint32_t index = locks->pool.first + --locks->to_cancel;
        struct blockpoint *lock = handle_at(&sched_plan.blockpoints[KIND_LOCK], index);
        if (has_waiters(lock)) {
            drain(lock, -ECANCELED);
            break;
        }
    }
    return locks->to_cancel > 0 ? call_again() : 0;
}

static bool is_in(const struct thread *thread, uint32_t domain)
{
    return thread_is_alive(thread) &&
           (thread->handle.owner == domain || thread_control(thread, THREAD_IS_INSIDE, domain, 0));
}

int sched_skip_outsiders(uint32_t index, uint32_t domain)
{
    uint32_t end = index + THREADS_AT_A_TIME;
    while (index < end && index < sched_plan.thread_count && !is_in(thread_at(index), domain))
        index++;
    return (int)index;
}

int sched_evict(uint32_t index, uint32_t domain)
{
    struct thread *thread = thread_at(index);
    if (!is_in(thread, domain))
        return 0;
    if (thread->handle.owner == domain)
        return thread_recall(thread) ? thread_is_alive(thread) : call_again();
    /* Clients have higher numbers than their servers, so the highest is the outermost. */
    if (domain > thread->evicted_from)
        thread->evicted_from = domain;
    wait_cancel(thread, thread->awaited && thread->awaited->handle.owner == domain);
    return 1;
}

int sched_await_departure(uint32_t index, uint32_t domain)
{
    struct thread *thread = thread_at(index);
    return is_in(thread, domain) ? await_departure(thread) : abandon_search(0);
}

int sched_unwind(void)
{
    struct thread *self = scheduler.current;
    int left = thread_control(self, THREAD_UNWIND, 0, 0);
    require(left >= 0);
    if (left == 0) {
        thread_end(self, self->evicted_from == DOMAIN_LIMIT ? PATINA_STATUS_KILLED : PATINA_STATUS_FAULTED);
        return 0;
    }
    if (self->evicted_from == (uint32_t)left)
        self->evicted_from = 0;
    drain(&self->departed, 0);
    return abandon_search(-ECONNRESET);
}

int sched_came_home(void)
{
    if (is_suspended(scheduler.current))
        thread_stop(scheduler.current);
    return 0;
}

int sched_await_holder(uint32_t id)
{
    struct thread *holder = living_thread(id);
    if (!holder || !has_bars(holder))
        return abandon_search(0);
    holder->holds_back |=
        scheduler.current->priority > holder->base_priority ? HOLDS_BACK_A_BETTER : HOLDS_BACK_AN_EQUAL;
    return await_departure(holder);
}
