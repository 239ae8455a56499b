#include "parts.h"

static patina_semaphore_t semaphore;

static int take(void *letter)
{
    int result = patina_semaphore_take(&semaphore);
    mark(*(char *)letter);
    return result;
}

void test_semaphores(void)
{
    EQUAL(patina_semaphore_create(&semaphore, 3, 2), -EINVAL);
    EQUAL(patina_semaphore_create(&semaphore, 0, 0), -EINVAL);
    OK(patina_semaphore_create(&semaphore, UINT32_MAX, UINT32_MAX));
    EQUAL(patina_semaphore_give(&semaphore), -EOVERFLOW);
    OK(patina_semaphore_destroy(&semaphore));

    OK(patina_semaphore_create(&semaphore, 1, 2));
    OK(patina_semaphore_take_until(&semaphore, 0));
    EQUAL(patina_semaphore_try_take(&semaphore), -EAGAIN);
    EQUAL(patina_semaphore_take_until(&semaphore, 0), -ETIMEDOUT);

    patina_thread_t takers[] = {start(take, "c", 12), start(take, "a", 15), start(take, "b", 15),
                                start(take, "e", 11), start(take, "d", 12)};
    OK(patina_semaphore_give(&semaphore));
    OK(patina_semaphore_give(&semaphore));
    TRAIL("ab");
    OK(patina_semaphore_destroy(&semaphore));
    TRAIL("cde");
    for (int i = 0; i < 5; i++)
        EQUAL(join(takers[i]), i == 1 || i == 2 ? 0 : -EIDRM);

    EQUAL(patina_semaphore_take(&semaphore), -EBADF);
    EQUAL(patina_semaphore_take_until(&semaphore, 0), -EBADF);
    EQUAL(patina_semaphore_try_take(&semaphore), -EBADF);
    EQUAL(patina_semaphore_give(&semaphore), -EBADF);
    EQUAL(patina_semaphore_destroy(&semaphore), -EBADF);

    /* A token outlives the waiter that was woken for it. */
    OK(patina_semaphore_create(&semaphore, 0, 1));
    patina_thread_t woken = start(take, "a", 6), next = start(take, "b", 5);
    nap(PATINA_US(50));
    OK(patina_semaphore_give(&semaphore));
    OK(patina_thread_kill(woken));
    OK(patina_thread_join_until(next, NULL, in(PATINA_MS(1))));
    TRAIL("b");
    EQUAL(join(woken), PATINA_STATUS_KILLED);
    OK(patina_semaphore_destroy(&semaphore));
}
