/* The ready queue of "fixed-priority": first come, first served within a priority. */
#ifndef SCHED_READY_FIFO_H
#define SCHED_READY_FIFO_H

#define READY_IS_CONSTANT_TIME true

ALWAYS_INLINE void ready_init(void) {}

ALWAYS_INLINE void ready_add_back(struct thread *thread)
{
    queue_append(&scheduler.ready, &thread->link, thread->priority);
}

/* Ahead of its equals, but it does not preempt one. */
ALWAYS_INLINE void ready_add_front(struct thread *thread)
{
    struct link *running = &scheduler.current->link;
    if (*queue_level(&scheduler.ready, thread->priority) == running)
        link_before(running->next, &thread->link);
    else
        queue_prepend(&scheduler.ready, &thread->link, thread->priority);
}

ALWAYS_INLINE void ready_remove(struct thread *thread)
{
    queue_remove(&scheduler.ready, &thread->link, thread->priority);
}

/* A short cut to where inherit() is about to put it: the place that the running thread is leaving. */
ALWAYS_INLINE void ready_raise_to_running(struct thread *thread)
{
    struct thread *running = scheduler.current;
    if (thread->state != THREAD_READY || thread->priority >= running->priority)
        return;
    ready_remove(thread);
    thread->priority = running->priority;
    link_before(running->link.next, &thread->link);
}

ALWAYS_INLINE void ready_move_back(struct thread *thread)
{
    struct link **first = queue_level(&scheduler.ready, thread->priority);
    if (LIKELY(*first == &thread->link)) {
        *first = thread->link.next;
    } else {
        ready_remove(thread);
        ready_add_back(thread);
    }
}

ALWAYS_INLINE bool ready_is_sorted(void) { return true; }
ALWAYS_INLINE bool ready_catch_up(void) { return false; }

/* This policy has no ranks. */
ALWAYS_INLINE void ready_set_deadline(struct thread *, uint64_t) {}
ALWAYS_INLINE void ready_release_at(struct thread *, uint64_t) {}
ALWAYS_INLINE void ready_release_now(struct thread *) {}
ALWAYS_INLINE void ready_rank_again(struct thread *) {}
ALWAYS_INLINE bool ready_ranks_before(const struct thread *, const struct thread *) { return false; }
ALWAYS_INLINE bool ready_rank_is_current(const struct thread *) { return true; }

#endif
