/* Main owns the first mutex. Each further owner holds one and waits for the one before. */
#include "parts.h"

#define OWNERS 8

static patina_mutex_t mutexes[OWNERS];
static patina_thread_t owners[OWNERS];

static int own_and_wait(void *arg)
{
    int link = (int)(intptr_t)arg;
    OK(patina_mutex_lock(&mutexes[link]));
    OK(patina_mutex_lock(&mutexes[link - 1]));
    mark((char)('0' + link));
    OK(patina_mutex_unlock(&mutexes[link - 1]));
    return patina_mutex_unlock(&mutexes[link]);
}

static int urgent(void *deadline)
{
    int result = patina_mutex_lock_until(&mutexes[OWNERS - 1], *(patina_time_t *)deadline);
    mark('U');
    return result ? result : patina_mutex_unlock(&mutexes[OWNERS - 1]);
}

static int middling(void *unused)
{
    mark('m');
    return 0;
}

static void build_chain(void)
{
    OK(patina_mutex_lock(&mutexes[0]));
    for (int link = 1; link < OWNERS; link++)
        owners[link] = start(own_and_wait, (void *)link, 10 + link);
}

static void undo_chain(void)
{
    OK(patina_mutex_unlock(&mutexes[0]));
    for (int link = 1; link < OWNERS; link++)
        OK(join(owners[link]));
}

void test_chains(void)
{
    for (int link = 0; link < OWNERS; link++)
        OK(patina_mutex_create(&mutexes[link], 0));

    build_chain();
    EQUAL(patina_mutex_lock(&mutexes[OWNERS - 1]), -EDEADLK);
    EQUAL(patina_mutex_try_lock(&mutexes[OWNERS - 1]), -EAGAIN);
    patina_time_t deadline = PATINA_FOREVER;
    patina_thread_t top = start(urgent, &deadline, 40), middle = start(middling, NULL, 30);
    patina_thread_params_t params;
    OK(patina_thread_get_params(patina_thread_self(), &params));
    EQUAL(params.priority, 10);
    TRAIL("");
    undo_chain();
    TRAIL("1234567Um");
    OK(join(top));
    OK(join(middle));

    /* The loan ends along the whole chain when the waiter gives up, and when it is killed. */
    build_chain();
    deadline = in(PATINA_US(300));
    top = start(urgent, &deadline, 40);
    middle = start(middling, NULL, 30);
    TRAIL("");
    spin_until(deadline + PATINA_US(5));
    TRAIL("Um");
    EQUAL(join(top), -ETIMEDOUT);
    OK(join(middle));

    deadline = PATINA_FOREVER;
    top = start(urgent, &deadline, 40);
    middle = start(middling, NULL, 30);
    TRAIL("");
    OK(patina_thread_kill(top));
    TRAIL("m");
    EQUAL(join(top), PATINA_STATUS_KILLED);
    OK(join(middle));
    undo_chain();

    for (int link = 0; link < OWNERS; link++)
        OK(patina_mutex_destroy(&mutexes[link]));
}
