/* The ready queue of a policy that ranks threads, such as "edf": a heap for each priority. The first
 * thread of each heap also stands in `scheduler.ready`, where dispatch() looks. */
#ifndef SCHED_READY_RANKED_H
#define SCHED_READY_RANKED_H

#include <patina/policy.h>

#define READY_IS_CONSTANT_TIME false

static struct heap ready_heaps[LEVELS];
static uint32_t ready_arrivals;

static inline void ready_init(void)
{
    for (size_t level = 0; level < LEVELS; level++)
        ready_heaps[level].nodes = sched_plan.ready_nodes + level * sched_plan.heap_room;
}

static inline void ready_show_first(uint32_t level)
{
    struct heap_node *first = heap_first(&ready_heaps[level]);
    if (scheduler.ready.first[level])
        queue_remove(&scheduler.ready, scheduler.ready.first[level], level);
    if (first)
        queue_append(&scheduler.ready, &CONTAINER_OF(first, struct thread, ranked)->link, level);
}

static inline void ready_add(struct thread *thread, uint32_t order)
{
    thread->ranked = (struct heap_node){.key = thread->donor->rank, .order = order};
    heap_insert(&ready_heaps[thread->priority], &thread->ranked);
    if (thread->ranked.position == 1)
        ready_show_first(thread->priority);
}

static inline void ready_add_back(struct thread *thread) { ready_add(thread, ++ready_arrivals); }

/* Ahead of the first of its equals, but it does not preempt one. */
static inline void ready_add_front(struct thread *thread)
{
    const struct heap_node *first = heap_first(&ready_heaps[thread->priority]);
    ready_add(thread, first ? first->order - (first != &scheduler.current->ranked) : ready_arrivals);
}

static inline void ready_remove(struct thread *thread)
{
    bool was_first = thread->ranked.position == 1;
    heap_remove(&ready_heaps[thread->priority], &thread->ranked);
    if (was_first)
        ready_show_first(thread->priority);
}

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
    thread->ranked.key = thread->donor->rank;
    thread->ranked.order = ++ready_arrivals;
    heap_update(&ready_heaps[thread->priority], &thread->ranked);
    ready_show_first(thread->priority);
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

#endif
