/* For ready.h: "fixed-priority", which is first come, first served within a priority. */

ALWAYS_INLINE void ready_add_back(struct thread *thread)
{
    if (UNLIKELY(guard_of(thread->donor)))
        queue_prepend(&scheduler.ready, &thread->link, thread->priority);
    else
        queue_append(&scheduler.ready, &thread->link, thread->priority);
}

ALWAYS_INLINE void ready_add_front(struct thread *thread)
{
    struct link *running = &scheduler.current->link;
    if (UNLIKELY(guard_of(thread->donor) ||
                 (scheduler.ready.first[thread->priority] && guard_of(ready_first(thread->priority)->donor))))
        ready_add_back(thread); /* There may be any number of guards to get behind. */
    else if (scheduler.ready.first[thread->priority] == running)
        link_before(running->next, &thread->link);
    else
        queue_prepend(&scheduler.ready, &thread->link, thread->priority);
}

ALWAYS_INLINE void ready_remove(struct thread *thread)
{
    queue_remove(&scheduler.ready, &thread->link, thread->priority);
}

FAST_INLINE void ready_move_back(struct thread *thread)
{
    struct link **first = &scheduler.ready.first[thread->priority];
    if (LIKELY(*first == &thread->link)) {
        *first = thread->link.next;
    } else {
        list_remove(first, &thread->link);
        list_append(first, &thread->link);
    }
}

ALWAYS_INLINE bool ready_is_quick_to_remove(const struct thread *) { return true; }
ALWAYS_INLINE bool ready_is_quick_to_move(void) { return true; }
ALWAYS_INLINE bool ready_is_settled(void) { return true; }
ALWAYS_INLINE void ready_settle(void) {}

/* All threads but guards rank alike. */
ALWAYS_INLINE void rank_set_deadline(struct thread *, uint64_t) {}
ALWAYS_INLINE void rank_note_wait(struct thread *, uint64_t) {}
ALWAYS_INLINE void rank_release_at_deadline(struct thread *) {}
ALWAYS_INLINE void rank_release_now(struct thread *) {}
ALWAYS_INLINE void rank_again(struct thread *) {}
ALWAYS_INLINE bool rank_is_better(const struct thread *a, const struct thread *b)
{
    return guard_of(a) && !guard_of(b);
}
ALWAYS_INLINE bool rank_is_that_of(const struct thread *thread, const struct thread *donor)
{
    return !guard_of(thread->donor) == !guard_of(donor);
}
ALWAYS_INLINE void rank_take_from_donor(struct thread *) {}
ALWAYS_INLINE struct rank_terms rank_terms_of(const struct thread *) { return (struct rank_terms){0}; }
ALWAYS_INLINE void rank_note_running(const struct thread *) {}
