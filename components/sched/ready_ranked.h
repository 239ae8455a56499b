/* The ready queue of a policy that ranks threads, such as "edf": a heap for each priority. The first
 * thread of each heap also stands in `scheduler.ready`, where dispatch() looks.
 *
 * A change to a heap is too long to share a step. It waits among the unsorted threads, which
 * the dispatcher sorts before it does anything else. Until then `scheduler.ready` may lack a level. */
#ifndef SCHED_READY_RANKED_H
#define SCHED_READY_RANKED_H

#include <patina/policy.h>

#define READY_IS_CONSTANT_TIME false

enum place { PLACE_NONE, PLACE_FRONT, PLACE_BACK };

static struct heap ready_heaps[LEVELS];
static struct link *ready_unsorted;
static uint32_t ready_arrivals;

static inline void ready_init(void)
{
    for (size_t level = 0; level < LEVELS; level++)
        ready_heaps[level].nodes = sched_plan.ready_nodes + heap_offset(level);
}

static inline void ready_show_first(uint32_t level)
{
    struct heap_node *first = heap_first(&ready_heaps[level]);
    if (*queue_level(&scheduler.ready, level))
        queue_remove(&scheduler.ready, *queue_level(&scheduler.ready, level), level);
    if (first)
        queue_append(&scheduler.ready, &CONTAINER_OF(first, struct thread, ranked)->link, level);
}

/* At the front it is ahead of the first of its equals, but does not preempt one. */
static inline void ready_insert(struct thread *thread, enum place place)
{
    struct heap *heap = &ready_heaps[thread->priority];
    const struct heap_node *first = heap_first(heap);
    thread->ranked.key = thread->donor->rank;
    thread->ranked.order = place == PLACE_FRONT && first
                               ? first->order - (first != &scheduler.current->ranked)
                               : ++ready_arrivals;
    thread->ranked_level = (uint8_t)thread->priority;
    heap_insert(heap, &thread->ranked);
}

static OUT_OF_LINE void ready_defer(struct thread *thread, enum place place)
{
    if (*queue_level(&scheduler.ready, thread->priority) == &thread->link)
        queue_remove(&scheduler.ready, &thread->link, thread->priority);
    if (!thread->unsorted_link.next)
        list_append(&ready_unsorted, &thread->unsorted_link);
    thread->place = place;
    scheduler.attention = LEVELS;
}

static inline bool ready_is_sorted(void) { return !ready_unsorted; }

/* Does one heap operation for the first unsorted thread. False if there is none. */
static inline bool ready_catch_up(void)
{
    if (ready_is_sorted())
        return false;
    struct thread *thread = CONTAINER_OF(ready_unsorted, struct thread, unsorted_link);
    if (thread->ranked.position) {
        heap_remove(&ready_heaps[thread->ranked_level], &thread->ranked);
    } else if (thread->place != PLACE_NONE) {
        ready_insert(thread, thread->place);
        thread->place = PLACE_NONE;
    }
    if (thread->place == PLACE_NONE) {
        list_remove(&ready_unsorted, &thread->unsorted_link);
        thread->unsorted_link.next = NULL;
    }
    /* An unsorted thread's link may be among waiters. Its own turn will show the level. */
    const struct heap_node *first = heap_first(&ready_heaps[thread->ranked_level]);
    if (!first || !CONTAINER_OF(first, struct thread, ranked)->unsorted_link.next)
        ready_show_first(thread->ranked_level);
    return true;
}

static inline void ready_add_back(struct thread *thread) { ready_defer(thread, PLACE_BACK); }
static inline void ready_add_front(struct thread *thread) { ready_defer(thread, PLACE_FRONT); }
static inline void ready_remove(struct thread *thread) { ready_defer(thread, PLACE_NONE); }

/* inherit() will do it, in a step of its own. */
static inline void ready_raise_to_running(struct thread *) {}

static inline void ready_rank_again(struct thread *thread)
{
    thread->rank = patina_policy_rank(&(patina_job_t){{thread->handle.id},
                                                      {component_id(thread->acts_for)},
                                                      thread->base_priority,
                                                      thread->relative_deadline,
                                                      thread->release});
}

static inline void ready_move_back(struct thread *thread)
{
    ready_rank_again(thread);
    ready_add_back(thread);
}

static inline void ready_release_at(struct thread *thread, uint64_t time)
{
    thread->release = time;
    ready_rank_again(thread);
}

static inline void ready_release_now(struct thread *thread) { ready_release_at(thread, read_clock()); }

static inline bool ready_ranks_before(const struct thread *a, const struct thread *b)
{
    return a->rank < b->rank;
}

static inline bool ready_rank_is_current(const struct thread *thread)
{
    return thread->state == THREAD_WAITING || thread->ranked.key == thread->donor->rank;
}

ALWAYS_INLINE void ready_set_deadline(struct thread *thread, uint64_t deadline)
{
    thread->relative_deadline = deadline;
}

#endif
