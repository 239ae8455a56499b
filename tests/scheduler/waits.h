/* The model's rules for beginning and ending waits. */
#ifndef WAITS_H
#define WAITS_H

#include "turns.h"

static bool anyone_awaits(const struct point *point)
{
    EACH (thread, threads) {
        if (thread->awaited == point)
            return true;
    }
    return false;
}

static bool was_woken(const struct model_thread *thread)
{
    bool is_leaving =
        real->mover == real_of(thread) && (real->move == MOVE_OUT_AND_WAKE || real->move == MOVE_WAKE);
    return thread->state == THREAD_WAITING && (real_of(thread)->state != THREAD_WAITING || is_leaving);
}

static int status_given_to(const struct model_thread *thread) { return (int)real_of(thread)->result[0]; }

/* By priority, then by arrival. Choice: the order among priorities that are still being passed on. */
static bool may_be_first(const struct model_thread *waiter)
{
    work_out_priorities();
    EACH (other, threads) {
        bool goes_before = other->priority > waiter->priority ||
                           (other->priority == waiter->priority && other->ticket < waiter->ticket);
        if (other->awaited == waiter->awaited && goes_before &&
            (seen.unsettled == 0 || other->priority > seen.unsettled))
            return false;
    }
    return true;
}

static struct model_thread *woken_from(const struct point *point)
{
    EACH (thread, threads) {
        if (thread->awaited == point && was_woken(thread))
            return thread;
    }
    return NULL;
}

static struct model_thread *first_woken_from(const struct point *point)
{
    struct model_thread *woken = woken_from(point);
    CHECK(woken && may_be_first(woken));
    return woken;
}

static void name_owner(struct point *point, struct model_thread *owner)
{
    point->owner = anyone_awaits(point) ? owner : NULL;
    point->owner_has_ended = point->owner && !lives(owner);
}

static void end_wait(struct model_thread *thread, int status)
{
    CHECK(was_woken(thread) && status_given_to(thread) == status);
    struct point *point = thread->awaited;
    thread->state = THREAD_READY;
    thread->awaited = NULL;
    thread->result = status;
    thread->is_arriving = true;
    thread->has_timed_out = false;
    if (point && !anyone_awaits(point)) {
        name_owner(point, NULL);
        point->is_draining = false;
    }
}

/* Choice: it joins the ready threads a few steps later, before any runs. If it was overdue when something
 * else woke it, its release may be its deadline. */
static void follow_arrival(struct model_thread *thread)
{
    bool is_overdue = thread->deadline <= kernel.now && real_release(thread) == thread->deadline_nanoseconds;
    if (!(thread->flags & (SCHED_WAITS_FOR_MUTEX | SCHED_WAITS_THROUGH_INTERRUPT)) &&
        thread->result != -ECANCELED)
        thread->release = thread->answered_at                   ? thread->answered_at
                          : thread->has_timed_out || is_overdue ? thread->deadline_nanoseconds
                                                                : nanoseconds_now();
    thread->answered_at = 0;
    begin_turn(thread);
    go_last_below(thread, 0);
    thread->is_arriving = false;
}

/* All waiters count as woken, and lend no more. Choice: each is woken at any time before it would run. */
static void drain(struct point *point, int status)
{
    name_owner(point, NULL);
    point->is_draining = anyone_awaits(point);
    point->drain_status = status;
}

static bool wake_one(struct point *point)
{
    if (!anyone_awaits(point))
        return false;
    struct model_thread *woken = first_woken_from(point);
    end_wait(woken, point->is_draining ? point->drain_status : 0);
    /* Without this bit, the next waker would skip its call. */
    CHECK(!anyone_awaits(point) || real_of(woken)->result[1] & SCHED_MORE_WAITERS);
    if (point->owner)
        name_owner(point, woken);
    if (woken->is_suspended && !point->is_draining)
        drain(point, 0);
    return true;
}

static bool wake_all(struct point *point, int status)
{
    drain(point, status);
    return wake_one(point);
}

static void cancel_wait(struct model_thread *thread, bool even_for_mutex)
{
    if (thread->state == THREAD_WAITING && (even_for_mutex || !(thread->flags & SCHED_WAITS_FOR_MUTEX)))
        end_wait(thread, -ECANCELED);
    else if (thread->state == THREAD_READY && thread->result == -ETIME)
        thread->result = -ECANCELED;
}

static void check_order_of_sleepers(const struct model_thread *woken)
{
    work_out_priorities();
    EACH (other, threads) {
        if (other->state == THREAD_WAITING && !other->awaited && other->priority == woken->priority &&
            woken->priority > seen.unsettled)
            CHECK(other->deadline != woken->deadline ? other->deadline > woken->deadline
                                                     : other->ticket >= woken->ticket);
    }
}

/* A wake-up that no call of this step explains. */
static void follow_late_wake_up(struct model_thread *thread)
{
    struct point *point = thread->awaited;
    bool is_overdue = thread->deadline <= kernel.now;
    if (point && point->is_draining) {
        CHECK(is_overdue || may_be_first(thread));
        end_wait(thread, point->drain_status);
    } else if (point && point->owner_has_ended && status_given_to(thread) == 0) {
        wake_one(point);
    } else {
        CHECK(is_overdue);
        if (!point)
            check_order_of_sleepers(thread);
        end_wait(thread, thread->late_status);
        thread->has_timed_out = true;
    }
}

/* Choice: if the alarm is about to ring, a deadline that has just passed may be left to it. */
static bool has_passed(uint64_t deadline)
{
    if (ticks_from(deadline) > kernel.now)
        return false;
    return ticks_from(deadline) < kernel.alarm ||
           (real_of(runner)->state != THREAD_WAITING && seen.result != -ECANCELED && !seen.is_again);
}

static int begin_wait(struct point *point, uint32_t flags, uint64_t deadline, int late_status)
{
    runner->state = THREAD_WAITING;
    runner->awaited = point;
    runner->flags = flags;
    runner->deadline_nanoseconds = deadline;
    runner->deadline = ticks_from(deadline);
    runner->late_status = late_status;
    return 0;
}

static int wait_plainly(struct point *point, uint64_t deadline)
{
    if (has_passed(deadline))
        return -ETIMEDOUT;
    if (runner->evicted_from)
        return -ECANCELED;
    if (point && point->is_draining)
        return AGAIN;
    runner->ticket = ++tickets;
    return begin_wait(point, 0, deadline, point ? -ETIMEDOUT : 0);
}

#endif
