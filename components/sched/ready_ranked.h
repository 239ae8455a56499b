/* For ready.h: a policy that ranks threads, such as "edf".
 *
 * A level's best thread stands alone in `scheduler.ready`, and the others are in a tree behind it. A change
 * that would take a tree of several nodes waits for ready_settle(), which the dispatcher calls before all
 * else. Each such step serves one change, so they end. */
#include "alarm.h"
#include "chores.h"
#include <patina/policy.h>

enum place { PLACE_NONE, PLACE_FIRST, PLACE_BEHIND, PLACE_BOUND_FOR_FRONT, PLACE_BOUND_FOR_BACK };

static struct {
    uint64_t running; /* the policy's rank for the thread that was dispatched last */
    struct tree behind[LEVELS];
    struct link *unsorted;
    uint32_t headless[2]; /* a bit for each level whose first thread is still in the tree */
    bool is_unsettled;
} ranked;

ALWAYS_INLINE struct thread *ranked_thread(const struct tree_node *node)
{
    return CONTAINER_OF(node, struct thread, node);
}

ALWAYS_INLINE bool ranks_before(const struct tree_node *added, const struct tree_node *other)
{
    return ranked_thread(added)->rank.in_force < ranked_thread(other)->rank.in_force;
}

ALWAYS_INLINE bool ranks_no_later(const struct tree_node *added, const struct tree_node *other)
{
    return !ranks_before(other, added);
}

ALWAYS_INLINE void ranked_unsettle(void)
{
    ranked.is_unsettled = true;
    end_step();
}

/* The level has a first thread, which is forgotten. */
ALWAYS_INLINE void ranked_replace_first(uint32_t level, struct thread *thread)
{
    scheduler.ready.first[level] = thread->link.next = thread->link.previous = &thread->link;
    thread->rank.place = PLACE_FIRST;
}

/* Of a thread and its level's first, the one that has to go behind the other. Null if there is no first. */
ALWAYS_INLINE struct thread *ranked_loser(struct thread *thread, bool at_front)
{
    if (!scheduler.ready.first[thread->priority])
        return NULL;
    struct thread *first = ready_first(thread->priority);
    bool wins = at_front && first != scheduler.current ? ranks_no_later(&thread->node, &first->node)
                                                       : ranks_before(&thread->node, &first->node);
    return wins ? first : thread;
}

/* `place` is the loser's. */
ALWAYS_INLINE void ranked_insert(struct thread *thread, struct thread *loser, struct tree_place place)
{
    uint32_t level = thread->priority;
    if (!loser) {
        queue_append(&scheduler.ready, &thread->link, level);
        thread->rank.place = PLACE_FIRST;
        return;
    }
    if (loser != thread)
        ranked_replace_first(level, thread);
    loser->rank.place = PLACE_BEHIND;
    tree_put(&ranked.behind[level], place, &loser->node);
}

FAST_INLINE void ranked_add(struct thread *thread, bool at_front)
{
    if (UNLIKELY(thread->priority == 0)) {
        thread->rank.place = PLACE_NONE;
    } else if (LIKELY(!ranked.is_unsettled && tree_is_empty(&ranked.behind[thread->priority]))) {
        ranked_insert(thread, ranked_loser(thread, at_front), (struct tree_place){0});
    } else {
        thread->rank.place = at_front ? PLACE_BOUND_FOR_FRONT : PLACE_BOUND_FOR_BACK;
        list_append(&ranked.unsorted, &thread->link);
        ranked_unsettle();
    }
}

static OUT_OF_LINE void ranked_remove_rarely(struct thread *thread)
{
    uint32_t level = thread->priority;
    if (thread->rank.place == PLACE_FIRST) {
        queue_remove(&scheduler.ready, &thread->link, level);
        ranked.headless[level / 32] |= 1u << level % 32;
        ranked_unsettle();
    } else if (thread->rank.place == PLACE_BEHIND) {
        tree_remove(&ranked.behind[level], &thread->node);
        end_step();
    } else if (thread->rank.place != PLACE_NONE) {
        list_remove(&ranked.unsorted, &thread->link);
    }
}

ALWAYS_INLINE void ready_add_back(struct thread *thread) { ranked_add(thread, false); }
ALWAYS_INLINE void ready_add_front(struct thread *thread) { ranked_add(thread, true); }

ALWAYS_INLINE void ready_remove(struct thread *thread)
{
    struct tree *behind = &ranked.behind[thread->priority];
    bool is_first = thread->rank.place == PLACE_FIRST;
    if (LIKELY(is_first && tree_is_empty(behind))) {
        queue_remove(&scheduler.ready, &thread->link, thread->priority);
    } else if (is_first && tree_has_one(behind)) {
        ranked_replace_first(thread->priority, ranked_thread(behind->first));
        tree_remove_only(behind);
    } else {
        ranked_remove_rarely(thread);
    }
}

FAST_INLINE void ready_move_back(struct thread *thread)
{
    ready_remove(thread);
    rank_again(thread);
    rank_take_from_donor(thread);
    ready_add_back(thread);
}

ALWAYS_INLINE bool ready_is_quick_to_move(void) { return !HAS_SLOW_CODE; }

ALWAYS_INLINE bool ready_is_quick_to_remove(const struct thread *thread)
{
    return thread->rank.place != PLACE_BEHIND || tree_has_one(&ranked.behind[thread->priority]);
}

ALWAYS_INLINE bool ready_is_settled(void) { return !ranked.is_unsettled; }

static OUT_OF_LINE void ranked_settle(void)
{
    if (ranked.headless[0] | ranked.headless[1]) {
        uint32_t level = highest_level(ranked.headless[0], ranked.headless[1]);
        struct tree *behind = &ranked.behind[level];
        ranked.headless[level / 32] &= ~(1u << level % 32);
        if (!tree_is_empty(behind)) {
            struct thread *best = ranked_thread(behind->first);
            tree_remove(behind, &best->node);
            queue_append(&scheduler.ready, &best->link, level);
            best->rank.place = PLACE_FIRST;
        }
    } else if (ranked.unsorted) {
        struct thread *thread = CONTAINER_OF(ranked.unsorted, struct thread, link);
        bool at_front = thread->rank.place == PLACE_BOUND_FOR_FRONT;
        struct thread *loser = ranked_loser(thread, at_front);
        const struct tree *behind = &ranked.behind[thread->priority];
        struct tree_place place = {0};
        if (loser && (at_front || loser != thread))
            place = find_place(behind, &loser->node, ranks_no_later);
        else if (loser)
            place = find_place(behind, &loser->node, ranks_before);
        list_remove(&ranked.unsorted, &thread->link);
        ranked_insert(thread, loser, place);
    }
    ranked.is_unsettled = ranked.unsorted || ranked.headless[0] || ranked.headless[1];
}

ALWAYS_INLINE void ready_settle(void) { ranked_settle(); }

ALWAYS_INLINE void rank_set_deadline(struct thread *thread, uint64_t relative_deadline)
{
    thread->rank.relative_deadline = relative_deadline;
}

ALWAYS_INLINE void rank_note_wait(struct thread *thread, uint64_t deadline)
{
    thread->rank.wait_deadline = deadline;
}

FAST_INLINE void ranked_ask_policy(struct thread *thread)
{
    uint64_t rank = patina_policy_rank(&(patina_job_t){{thread->handle.id},
                                                       {component_id(thread->acts_for)},
                                                       thread->base_priority,
                                                       thread->rank.relative_deadline,
                                                       thread->rank.release});
    /* The lowest ranks are the guards'. */
    rank = rank + GUARD_RANKS < rank ? PATINA_RANK_LAST : rank + GUARD_RANKS;
    thread->rank.own = UNLIKELY(guard_of(thread)) ? (uint64_t)(GUARD_AT_TOP - guard_of(thread)) : rank;
    if (UNLIKELY(!tree_is_empty(&thread->loans)))
        chore_post(thread); /* A lender may now be the better of the two, or no longer. */
}

ALWAYS_INLINE void rank_again(struct thread *thread) { ranked_ask_policy(thread); }

ALWAYS_INLINE void rank_release_at_deadline(struct thread *thread)
{
    thread->rank.release = thread->rank.wait_deadline;
    rank_again(thread);
}

ALWAYS_INLINE void rank_release_now(struct thread *thread)
{
    thread->rank.release = clock_nanoseconds(&sched_plan.clock, scheduler_ticks());
    rank_again(thread);
}

ALWAYS_INLINE bool rank_is_better(const struct thread *a, const struct thread *b)
{
    return a->rank.own < b->rank.own;
}

ALWAYS_INLINE bool rank_is_that_of(const struct thread *thread, const struct thread *donor)
{
    return thread->rank.in_force == donor->rank.own;
}

ALWAYS_INLINE void rank_take_from_donor(struct thread *thread)
{
    thread->rank.in_force = thread->donor->rank.own;
}

ALWAYS_INLINE struct rank_terms rank_terms_of(const struct thread *thread)
{
    if (!sched_plan.ranks_by_deadline)
        return (struct rank_terms){0};
    return (struct rank_terms){&thread->rank.relative_deadline, &ranked.running};
}

ALWAYS_INLINE void rank_note_running(const struct thread *thread)
{
    ranked.running = thread->rank.in_force > GUARD_RANKS ? thread->rank.in_force - GUARD_RANKS : 0;
}
