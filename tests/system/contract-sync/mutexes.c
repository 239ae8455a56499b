#include "parts.h"

static patina_mutex_t mutex;

static int lock_and_end(void *unused) { return patina_mutex_lock(&mutex); }
static int try_once(void *unused) { return patina_mutex_try_lock(&mutex); }
static int unlock_once(void *unused) { return patina_mutex_unlock(&mutex); }
static int wait_briefly(void *unused) { return patina_mutex_lock_until(&mutex, in(PATINA_US(30))); }

static int hold_forever(void *unused)
{
    OK(patina_mutex_lock(&mutex));
    OK(patina_mutex_lock(&mutex));
    return patina_thread_sleep_until(PATINA_FOREVER);
}

static int pass_through(void *letter)
{
    int result = patina_mutex_lock(&mutex);
    mark(*(char *)letter);
    OK(patina_mutex_unlock(&mutex));
    return result;
}

static void expect_bad_handle(patina_mutex_t *bad)
{
    EQUAL(patina_mutex_lock(bad), -EBADF);
    EQUAL(patina_mutex_lock_until(bad, 0), -EBADF);
    EQUAL(patina_mutex_try_lock(bad), -EBADF);
    EQUAL(patina_mutex_unlock(bad), -EBADF);
    EQUAL(patina_mutex_destroy(bad), -EBADF);
}

static void misuse_is_refused(void)
{
    expect_bad_handle(&mutex);
    EQUAL(patina_mutex_create(&mutex, 2), -EINVAL);
    OK(patina_mutex_create(&mutex, 0));
    EQUAL(patina_mutex_unlock(&mutex), -EPERM);
    OK(patina_mutex_lock_until(&mutex, 0));
    EQUAL(patina_mutex_lock(&mutex), -EDEADLK);
    EQUAL(patina_mutex_try_lock(&mutex), -EAGAIN);
    EQUAL(patina_mutex_destroy(&mutex), -EBUSY);
    EQUAL(join(start(try_once, NULL, 20)), -EAGAIN);
    EQUAL(join(start(unlock_once, NULL, 20)), -EPERM);
    EQUAL(join(start(wait_briefly, NULL, 20)), -ETIMEDOUT);
    OK(patina_mutex_unlock(&mutex));
    OK(patina_mutex_destroy(&mutex));
    expect_bad_handle(&mutex);
}

static void dead_owners_are_noticed(void)
{
    OK(patina_mutex_create(&mutex, PATINA_MUTEX_RECURSIVE));
    OK(join(start(lock_and_end, NULL, 20)));
    EQUAL(join(start(try_once, NULL, 20)), -EOWNERDEAD);
    EQUAL(patina_mutex_lock(&mutex), -EOWNERDEAD);
    OK(patina_mutex_unlock(&mutex));

    /* Only the first waiter is told, and the dead owner's depth is forgotten. */
    patina_thread_t owner = start(hold_forever, NULL, 11);
    patina_thread_t second = start(pass_through, "b", 12), first = start(pass_through, "a", 13);
    OK(patina_thread_kill(owner));
    TRAIL("ab");
    EQUAL(join(first), -EOWNERDEAD);
    OK(join(second));
    EQUAL(join(owner), PATINA_STATUS_KILLED);
    OK(patina_mutex_destroy(&mutex));
}

static void a_killed_waiter_passes_its_turn_on(void)
{
    OK(patina_mutex_create(&mutex, 0));
    OK(patina_mutex_lock(&mutex));
    patina_thread_t woken = start(pass_through, "a", 6), next = start(pass_through, "b", 5);
    nap(PATINA_US(50));
    OK(patina_mutex_unlock(&mutex));
    OK(patina_thread_kill(woken));
    OK(patina_thread_join_until(next, NULL, in(PATINA_MS(1))));
    TRAIL("b");
    EQUAL(join(woken), PATINA_STATUS_KILLED);
    OK(patina_mutex_destroy(&mutex));
}

void test_mutexes(void)
{
    misuse_is_refused();
    dead_owners_are_noticed();
    a_killed_waiter_passes_its_turn_on();
}
