/* Beginning and ending waits. */
#include "scheduler.h"

/* How many waiters one that comes back may walk past, to its old place. */
#define PLACES_SEARCHED 16

void alarm_file(struct alarm *alarm, uint64_t time, uint32_t order, uint32_t level)
{
    alarm->timeout.node.key = time;
    alarm->timeout.node.order = order;
    timeouts_add(&scheduler.timeouts, &alarm->timeout, level);
    attend(level);
}

void alarm_unfile(struct alarm *alarm)
{
    timeouts_remove(&scheduler.timeouts, &alarm->timeout);
    attend(alarm->timeout.level);
}

static OUT_OF_LINE void follow_deadline(struct thread *thread)
{
    struct alarm *alarm = &thread->alarm;
    bool filed = timeout_is_filed(&alarm->timeout), wanted = thread->deadline != TIME_NEVER;
    bool has_made_stale = scheduler.stale.top > 0 && scheduler.stale.top >= scheduler.ready.top;
    bool call_is_long = !READY_IS_CONSTANT_TIME || thread->waits_for_mutex || has_made_stale;
    if (filed == wanted || call_is_long ||
        scheduler.timeouts.heaps[filed ? alarm->timeout.level : thread->priority].size > SMALL_HEAP)
        mark_stale(thread);
    else if (filed)
        alarm_unfile(alarm);
    else
        alarm_file(alarm, thread->deadline, thread->ticket, thread->priority);
}

ALWAYS_INLINE bool came_before(struct link *waiter, const struct thread *thread)
{
    return (int32_t)(thread_of(waiter)->ticket - thread->ticket) < 0;
}

static OUT_OF_LINE void return_to_place(struct blockpoint *blockpoint, struct thread *thread)
{
    struct link **first = queue_level(&blockpoint->waiters, thread->priority), *successor = *first;
    for (int left = PLACES_SEARCHED; left > 0 && came_before(successor, thread); left--)
        successor = successor->next;
    link_before(successor, &thread->link);
    if (successor == *first)
        *first = &thread->link;
}

void waiters_add(struct blockpoint *blockpoint, struct thread *thread)
{
    struct link *first = *queue_level(&blockpoint->waiters, thread->priority);
    if (LIKELY(!first || came_before(first->previous, thread)))
        queue_append(&blockpoint->waiters, &thread->link, thread->priority);
    else
        return_to_place(blockpoint, thread);
}

/* The caller has taken a ticket. `blockpoint` may be null; if it is lent, the caller renews the loan. */
int wait_begin(struct blockpoint *blockpoint, uint64_t deadline, int late_result)
{
    struct thread *self = scheduler.current;
    ready_remove(self);
    self->state = THREAD_WAITING;
    TRACE(TRACE_BLOCK, self->handle.id, 0);
    self->awaited = blockpoint;
    if (blockpoint)
        waiters_add(blockpoint, self);
    if (deadline != TIME_NEVER) {
        self->deadline = deadline;
        self->late_result = late_result;
        follow_deadline(self);
    }
    return 0;
}

/* A plain wait, which nothing is lent for. */
int wait_unless_cancelled(struct blockpoint *blockpoint, uint64_t deadline)
{
    if (has_passed(deadline))
        return -ETIMEDOUT;
    if (UNLIKELY(scheduler.current->evicted_from))
        return -ECANCELED;
    if (blockpoint && UNLIKELY(help_to_drain(blockpoint)))
        return call_again();
    scheduler.current->ticket = ++scheduler.tickets;
    wait_begin(blockpoint, deadline, blockpoint ? -ETIMEDOUT : 0);
    if (blockpoint && UNLIKELY(blockpoint->borrower))
        lend(blockpoint, blockpoint->borrower);
    return 0;
}

/* The thread has left its fellow waiters, and has been released. */
ALWAYS_INLINE void make_ready(struct thread *thread, int status, uint32_t word)
{
    thread->result[0] = (uint32_t)status;
    thread->result[1] = word;
    thread->state = THREAD_READY;
    TRACE(TRACE_WAKE, thread->handle.id, 0);
    thread->waits_for_mutex = false;
    thread->awaited = NULL;
    thread->slice_left = 0;
    ready_add_back(thread);
}

ALWAYS_INLINE void end_before_deadline(struct thread *thread, int status, uint32_t word)
{
    if (!thread->waits_for_mutex && status != -ECANCELED)
        ready_release_now(thread);
    if (UNLIKELY(thread->deadline != TIME_NEVER)) {
        thread->deadline = TIME_NEVER;
        follow_deadline(thread);
    }
    make_ready(thread, status, word);
}

ALWAYS_INLINE void leave_waiters(struct thread *thread)
{
    struct blockpoint *awaited = thread->awaited;
    if (!awaited)
        return;
    queue_remove(&awaited->waiters, &thread->link, thread->priority);
    if (UNLIKELY(awaited->borrower))
        lend(awaited, awaited->borrower);
}

void wait_end(struct thread *thread, int status, uint32_t word)
{
    leave_waiters(thread);
    end_before_deadline(thread, status, word);
}

/* Its alarm is due. The caller sees that it does not stay filed. */
void wait_expire(struct thread *thread)
{
    struct blockpoint *awaited = thread->awaited;
    if (UNLIKELY(thread->deadline != thread->alarm.timeout.node.key))
        return; /* left from an earlier wait */
    int status = thread->late_result;
    uint32_t news = 0;
    if (awaited && UNLIKELY(awaited->borrower == &janitor)) {
        status = awaited->farewell; /* It was woken in time, and only the janitor is late. */
        news = awaited->epoch | SCHED_MORE_WAITERS;
    }
    leave_waiters(thread);
    if (!thread->waits_for_mutex)
        ready_release_at(thread, thread->deadline);
    thread->deadline = TIME_NEVER;
    make_ready(thread, status, news);
}

void wait_cancel(struct thread *thread, bool even_for_mutex)
{
    if (thread->state == THREAD_WAITING && (even_for_mutex || !thread->waits_for_mutex))
        wait_end(thread, -ECANCELED, 0);
    else if (thread->state == THREAD_READY && thread->result[0] == (uint32_t)-ETIME)
        thread->result[0] = (uint32_t)-ECANCELED; /* leaves the timer's notice to another waiter */
}

/* Advances the epoch. True if there was a waiter. */
bool wake_one(struct blockpoint *blockpoint)
{
    uint32_t epoch = blockpoint->epoch += 2, level = blockpoint->waiters.top;
    struct link *first = queue_first(&blockpoint->waiters);
    if (!first)
        return false;
    struct thread *woken = thread_of(first), *borrower = blockpoint->borrower;
    queue_remove(&blockpoint->waiters, first, level);
    end_before_deadline(woken, borrower == &janitor ? blockpoint->farewell : 0,
                        epoch | (queue_first(&blockpoint->waiters) ? SCHED_MORE_WAITERS : 0));
    /* If another thread takes the mutex first, the woken one will say so when it blocks again. */
    if (borrower)
        lend(blockpoint, borrower == &janitor ? borrower : woken);
    return true;
}

void wake_all_later(struct blockpoint *blockpoint, int farewell)
{
    blockpoint->epoch += 2;
    blockpoint->farewell = farewell;
    if (queue_first(&blockpoint->waiters))
        lend(blockpoint, &janitor);
}

/* The first waiter is woken now, and so takes its turn among its equals. */
bool wake_all(struct blockpoint *blockpoint, int farewell)
{
    struct link *first = queue_first(&blockpoint->waiters);
    if (first) {
        queue_remove(&blockpoint->waiters, first, blockpoint->waiters.top);
        end_before_deadline(thread_of(first), farewell, (blockpoint->epoch + 2) | SCHED_MORE_WAITERS);
    }
    wake_all_later(blockpoint, farewell);
    if (blockpoint->borrower && !queue_first(&blockpoint->waiters))
        lend(blockpoint, NULL);
    return first;
}

static OUT_OF_LINE void pass_on(struct blockpoint *blockpoint) { wake_one(blockpoint); }

/* Nobody may join waiters that are all being woken. True if there were some; one is now awake. */
bool help_to_drain(struct blockpoint *blockpoint)
{
    if (LIKELY(!blockpoint->borrower) || blockpoint->borrower != &janitor)
        return false;
    pass_on(blockpoint);
    return true;
}

void pass_loan_on(struct thread *ended)
{
    pass_on(CONTAINER_OF(queue_first(&ended->lenders), struct blockpoint, loan));
}
