#include "../check.h"
#include "server.h"
#include <stdio.h>

#define RING 30

/* Older C libraries do not declare them. */
void flockfile(FILE *stream);
void funlockfile(FILE *stream);

static patina_mutex_t mutex, ring[RING];
static patina_semaphore_t semaphore;
static patina_event_t handler;
static patina_process_t child;

static patina_thread_info_t info_of(patina_thread_t thread)
{
    patina_thread_info_t info;
    OK(patina_thread_get_info(thread, &info));
    return info;
}

static int take(void *letter)
{
    int result = patina_semaphore_take_until(&semaphore, in(PATINA_MS(5)));
    mark((char)(uintptr_t)letter);
    return result;
}

static int lock(void *letter)
{
    OK(patina_mutex_lock(&mutex));
    mark((char)(uintptr_t)letter);
    return patina_mutex_unlock(&mutex);
}

static int keep_mutex(void *unused) { return patina_mutex_lock(&mutex); }
static int visit(void *unused) { return server_nap(77); }
static int await_event(void *unused) { return patina_event_wait(handler, &(patina_notice_t){0}); }
static int await_child(void *unused) { return patina_process_join(child, NULL); }
static int await_thread(void *thread) { return patina_thread_join(*(patina_thread_t *)thread, NULL); }
static int suspend_self(void *unused) { return patina_thread_suspend(patina_thread_self()); }

static int lock_stream(void *unused)
{
    flockfile(stdout);
    funlockfile(stdout);
    return 0;
}

static void suspension_does_not_count(void)
{
    patina_thread_t thread = start(suspend_self, NULL, 20);
    OK(patina_thread_suspend(thread));
    EQUAL(info_of(thread).state, PATINA_THREAD_IS_SUSPENDED);
    OK(patina_thread_resume(thread));
    EQUAL(info_of(thread).state, PATINA_THREAD_IS_ENDED);
    OK(patina_thread_suspend(thread));
    OK(patina_thread_resume(thread));
    OK(join(thread));
    EQUAL(patina_thread_suspend(thread), -EBADF);
    EQUAL(patina_thread_resume(thread), -EBADF);
    EQUAL(patina_thread_interrupt(thread), -EBADF);
    EQUAL(patina_thread_get_info(thread, &(patina_thread_info_t){0}), -EBADF);
}

static void a_wait_goes_on_while_suspended(void)
{
    patina_thread_t thread = start(take, (void *)'a', 20);
    OK(patina_thread_suspend(thread));
    nap(PATINA_MS(6));
    TRAIL("");
    OK(patina_thread_resume(thread));
    TRAIL("a");
    EQUAL(join(thread), -ETIMEDOUT);
}

/* Neither before it is woken, nor after. */
static void a_suspended_waiter_holds_up_no_other(void)
{
    for (int woken_first = 0; woken_first < 2; woken_first++) {
        patina_thread_t first = start(take, (void *)'a', 5), second = start(take, (void *)'b', 5);
        OK(patina_mutex_lock(&mutex));
        patina_thread_t third = start(lock, (void *)'c', 4), fourth = start(lock, (void *)'d', 4);
        nap(PATINA_US(200));
        for (int step = 0; step < 2; step++) {
            if (step == woken_first) {
                OK(patina_thread_suspend(first));
                OK(patina_thread_suspend(third));
            } else {
                OK(patina_semaphore_give(&semaphore));
                OK(patina_mutex_unlock(&mutex));
            }
        }
        OK(join(second));
        OK(join(fourth));
        TRAIL("bd");
        OK(patina_thread_kill(first));
        OK(patina_thread_resume(third));
        EQUAL(join(first), PATINA_STATUS_KILLED);
        OK(join(third));
        TRAIL("c");
    }
}

static void a_suspended_waiter_leaves_a_notice_to_others(void)
{
    patina_signal_t signal;
    OK(patina_event_create(&handler));
    OK(patina_signal_create(&signal));
    OK(patina_event_add(handler, signal.source, 0));
    patina_thread_t first = start(await_event, NULL, 20), second = start(await_event, NULL, 20);
    OK(patina_thread_suspend(first));
    OK(patina_signal_trigger(signal));
    EQUAL(info_of(second).state, PATINA_THREAD_IS_ENDED);
    OK(patina_signal_trigger(signal));
    EQUAL(info_of(first).state, PATINA_THREAD_IS_SUSPENDED);
    OK(patina_thread_resume(first));
    OK(join(first));
    OK(join(second));
    OK(patina_event_delete(handler));
}

static void a_call_keeps_its_result(void)
{
    patina_thread_t resumed_early = start(visit, NULL, 20), resumed_late = start(visit, NULL, 20);
    patina_thread_t killed = start(visit, NULL, 20);
    OK(patina_thread_suspend(resumed_early));
    OK(patina_thread_suspend(resumed_late));
    OK(patina_thread_suspend(killed));
    EQUAL(patina_thread_interrupt(resumed_late), -EAGAIN);
    OK(patina_thread_resume(resumed_early));
    EQUAL(join(resumed_early), 77);
    nap(PATINA_MS(1));
    EQUAL(info_of(resumed_late).state, PATINA_THREAD_IS_SUSPENDED);
    OK(patina_thread_suspend(resumed_late));
    OK(patina_thread_resume(resumed_late));
    EQUAL(join(resumed_late), 77);
    OK(patina_thread_kill(killed));
    EQUAL(join(killed), PATINA_STATUS_KILLED);
}

static void every_kind_of_wait_is_interrupted(void)
{
    OK(patina_event_create(&handler));
    child = launch("child", 0);
    patina_thread_t self = patina_thread_self();
    int (*const waits[])(void *) = {await_event, await_child, await_thread};
    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++) {
        patina_thread_t thread = start(waits[i], &self, 20);
        OK(patina_thread_interrupt(thread));
        EQUAL(join(thread), -EINTR);
    }
    OK(patina_process_kill(child));
    EQUAL(reap(child), PATINA_STATUS_KILLED);
    EQUAL(patina_thread_interrupt(self), -EAGAIN);

    flockfile(stdout);
    patina_thread_t thread = start(lock_stream, NULL, 20);
    EQUAL(patina_thread_interrupt(thread), -EAGAIN);
    funlockfile(stdout);
    OK(join(thread));
}

static void a_dead_owner_lets_its_mutex_be_destroyed(void)
{
    OK(patina_mutex_lock(&mutex));
    EQUAL(patina_mutex_destroy(&mutex), -EBUSY);
    OK(patina_mutex_unlock(&mutex));
    OK(join(start(keep_mutex, NULL, 20)));
    OK(patina_mutex_destroy(&mutex));
    EQUAL(patina_mutex_lock(&mutex), -EBADF);
}

static int join_ring(void *own)
{
    patina_mutex_t *link = own;
    OK(patina_mutex_lock(link));
    OK(patina_mutex_lock(link - 1));
    OK(patina_mutex_unlock(link - 1));
    return patina_mutex_unlock(link);
}

static void a_long_chain_lends_and_a_long_cycle_is_refused(void)
{
    patina_thread_t threads[RING];
    for (int i = 0; i < RING; i++)
        OK(patina_mutex_create(&ring[i], 0));
    OK(patina_mutex_lock(&ring[0]));
    for (int i = 1; i < RING; i++) {
        threads[i] = start(join_ring, &ring[i], i == RING - 1 ? 25 : 11);
        patina_thread_yield();
    }
    EQUAL(info_of(patina_thread_self()).priority, 25);
    EQUAL(patina_mutex_lock(&ring[RING - 1]), -EDEADLK);
    OK(patina_mutex_unlock(&ring[0]));
    for (int i = 1; i < RING; i++)
        OK(join(threads[i]));
    EQUAL(info_of(patina_thread_self()).priority, 10);
}

static __attribute__((noinline)) void clear_some_stack(void)
{
    volatile char zeros[2500];
    for (size_t i = 0; i < sizeof zeros; i++)
        zeros[i] = 0;
}

static void zeros_count_as_used_stack(void)
{
    patina_thread_info_t before = info_of(patina_thread_self());
    clear_some_stack();
    patina_thread_info_t after = info_of(patina_thread_self());
    CHECK(before.stack_used < 1000 && after.stack_used >= 2500);
    CHECK(after.stack_used < after.stack_size && after.stack_size >= 4096);
}

int main(void)
{
    zeros_count_as_used_stack();
    OK(patina_mutex_create(&mutex, 0));
    OK(patina_semaphore_create(&semaphore, 0, 1));
    suspension_does_not_count();
    a_wait_goes_on_while_suspended();
    a_suspended_waiter_holds_up_no_other();
    a_suspended_waiter_leaves_a_notice_to_others();
    a_call_keeps_its_result();
    every_kind_of_wait_is_interrupted();
    a_dead_owner_lets_its_mutex_be_destroyed();
    a_long_chain_lends_and_a_long_cycle_is_refused();
    return passed();
}
