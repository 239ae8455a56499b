/* The model's rule against cycles of owners. */
#ifndef OWNERS_H
#define OWNERS_H

#include "waits.h"

/* The search for a cycle that the present call is making, in steps. */
static struct {
    struct point *point;
    bool meets_waiter;
} search;

/* May the runner wait there for that owner? 0, -EDEADLK or AGAIN.
 *
 * Choice: a chain may take several calls, while the other waiters lend to the caller. The answer may then be
 * that of any of those calls. */
static int look_for_cycle(struct point *point, struct model_thread *owner)
{
    struct model_thread *end = owner;
    while (end->awaited != point && owner_awaited_by(end))
        end = owner_awaited_by(end);
    bool is_repeated = runner->attempts > 0, meets_waiter = end->awaited == point;
    runner->has_met_cycle = end == runner || (is_repeated && runner->has_met_cycle);
    if (!seen.is_again) {
        CHECK(!meets_waiter);
        return end == runner || (runner->has_met_cycle && seen.result == -EDEADLK) ? -EDEADLK : 0;
    }
    search.point = point;
    search.meets_waiter = meets_waiter || is_repeated;
    runner->searched_for = owner;
    name_owner(point, runner);
    return AGAIN;
}

/* If the other waiters would close a cycle, a thread on it wakes, and learns of it by blocking again. */
static void follow_end_of_search(void)
{
    EACH (thread, threads) {
        if (was_woken(thread)) {
            CHECK(search.meets_waiter && thread->awaited);
            end_wait(thread, 0);
            name_owner(search.point, runner->searched_for);
        }
    }
}

#endif
