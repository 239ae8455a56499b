#include "../check.h"

#define PARAMS(...) (&(patina_thread_params_t){__VA_ARGS__})

static int give_back(void *arg) { return (int)(intptr_t)arg; }
static int sleep_forever(void *unused) { return patina_thread_sleep_until(PATINA_FOREVER); }
static int join_other(void *thread) { return patina_thread_join(*(patina_thread_t *)thread, NULL); }
static int kill_self(void *unused) { return patina_thread_kill(patina_thread_self()); }
static int exit_early(void *unused) { patina_thread_exit(-5); }
static int knows_own_id(void *thread) { return ((patina_thread_t *)thread)->id == patina_thread_self().id; }

static int leave_letter(void *letter)
{
    mark(*(char *)letter);
    return 0;
}

static void time_saturates(void)
{
    EQUAL(patina_time_create(2, 1500000000), 3500000000);
    CHECK(patina_time_create(UINT64_MAX / 1000, 0) == PATINA_FOREVER);
    CHECK(patina_time_create(1, UINT64_MAX - 5) == PATINA_FOREVER);
    CHECK(patina_time_add(PATINA_FOREVER - 1, 2) == PATINA_FOREVER);
    EQUAL(patina_time_add(3, 4), 7);
    EQUAL(patina_time_sub(3, 4), 0);
    EQUAL(patina_time_sub(4, 3), 1);

    /* Past the wrap of a 32-bit count of nanoseconds, and of the timer's ticks. */
    patina_time_t wake = in(patina_time_create(100, 0));
    OK(patina_thread_sleep_until(wake));
    CHECK(patina_time_current() >= wake && patina_time_current() < wake + PATINA_US(20));
    OK(patina_thread_sleep_until(0));
}

static void creation_is_checked(void)
{
    patina_thread_t thread = {77}, others[3];
    size_t memory = patina_mem_available();
    EQUAL(patina_thread_create(&thread, give_back, NULL, PARAMS(.priority = 0)), -EINVAL);
    EQUAL(patina_thread_create(&thread, give_back, NULL, PARAMS(.priority = 64)), -EINVAL);
    EQUAL(patina_thread_create(&thread, give_back, NULL, PARAMS(.priority = 256 + 10)), -EINVAL);
    EQUAL(patina_thread_create(&thread, give_back, NULL, PARAMS(.priority = 31)), -EPERM);
    EQUAL(patina_thread_create(&thread, NULL, NULL, PARAMS(.priority = 5)), -EINVAL);
    EQUAL(patina_thread_create(&thread, give_back, NULL, PARAMS(.priority = 5, .stack_size = 1 << 20)),
          -ENOMEM);
    EQUAL(patina_thread_create(&thread, give_back, NULL, PARAMS(.priority = 5, .stack_size = SIZE_MAX)),
          -ENOMEM);
    EQUAL(thread.id, 77);
    EQUAL(patina_mem_available(), memory);

    for (int i = 0; i < 3; i++)
        others[i] = start(give_back, (void *)i, 20);
    EQUAL(patina_mem_available(), memory - 3 * 16384);
    EQUAL(patina_thread_create(&thread, give_back, NULL, PARAMS(.priority = 5)), -ENOMEM);
    for (int i = 0; i < 3; i++)
        EQUAL(join(others[i]), i);
    EQUAL(patina_mem_available(), memory);

    OK(patina_thread_create(&thread, knows_own_id, &thread, PARAMS(.priority = 20, .stack_size = 1)));
    EQUAL(join(thread), 1);
}

static void parameters_read_back(void)
{
    patina_thread_t thread;
    patina_thread_params_t got;
    OK(patina_thread_get_params(patina_thread_self(), &got));
    EQUAL(got.priority, 10);

    OK(patina_thread_create(&thread, leave_letter, "a", PARAMS(5, PATINA_MS(1), PATINA_MS(2), 8192)));
    EQUAL(patina_thread_set_params(thread, PARAMS(.priority = 31)), -EPERM);
    EQUAL(patina_thread_set_params(thread, PARAMS(.priority = 0)), -EINVAL);
    OK(patina_thread_get_params(thread, &got));
    CHECK(got.priority == 5 && got.slice == PATINA_MS(1) && got.deadline == PATINA_MS(2));
    EQUAL(got.stack_size, 8192);
    patina_thread_yield();
    TRAIL("");
    OK(patina_thread_set_params(thread, PARAMS(.priority = 11)));
    TRAIL("a");
    OK(join(thread));

    patina_thread_t first = start(leave_letter, "b", 10), second = start(leave_letter, "c", 10);
    OK(join(start(leave_letter, "u", 20)));
    mark('m');
    patina_thread_yield();
    TRAIL("umbc");
    OK(join(first));
    OK(join(second));
}

static void expect_bad_handle(patina_thread_t thread)
{
    patina_thread_params_t params = {.priority = 0};
    int status;
    EQUAL(patina_thread_set_params(thread, &params), -EBADF);
    EQUAL(patina_thread_get_params(thread, &params), -EBADF);
    EQUAL(patina_thread_kill(thread), -EBADF);
    EQUAL(patina_thread_get_exit_status(thread, &status), -EBADF);
    EQUAL(patina_thread_join(thread, &status), -EBADF);
    EQUAL(patina_thread_join_until(thread, &status, 0), -EBADF);
    EQUAL(patina_thread_detach(thread), -EBADF);
}

static void threads_end(void)
{
    int status = 1;
    patina_thread_t sleeper = start(sleep_forever, NULL, 20);
    EQUAL(patina_thread_join(patina_thread_self(), NULL), -EDEADLK);
    EQUAL(patina_thread_get_exit_status(sleeper, &status), -EAGAIN);
    patina_time_t deadline = in(PATINA_US(50));
    EQUAL(patina_thread_join_until(sleeper, &status, deadline), -ETIMEDOUT);
    CHECK(patina_time_current() >= deadline && status == 1);
    OK(patina_thread_kill(sleeper));
    OK(patina_thread_get_exit_status(sleeper, &status));
    EQUAL(status, PATINA_STATUS_KILLED);
    OK(patina_thread_join_until(sleeper, NULL, 0));

    EQUAL(join(start(exit_early, NULL, 5)), -5);
    EQUAL(join(start(kill_self, NULL, 20)), PATINA_STATUS_KILLED);

    patina_thread_t unborn = start(leave_letter, "x", 5);
    OK(patina_thread_kill(unborn));
    EQUAL(join(unborn), PATINA_STATUS_KILLED);
    TRAIL("");

    patina_thread_t awaited = start(sleep_forever, NULL, 20);
    patina_thread_t loser = start(join_other, &awaited, 15), winner = start(join_other, &awaited, 16);
    expect_bad_handle(sleeper);
    OK(patina_thread_kill(awaited));
    OK(join(winner));
    EQUAL(join(loser), -EIDRM);

    expect_bad_handle((patina_thread_t){0});
    expect_bad_handle((patina_thread_t){UINT32_MAX});
    expect_bad_handle((patina_thread_t){patina_component_self().id});
}

static void detached_threads_are_freed(void)
{
    size_t memory = patina_mem_available();
    patina_thread_t thread;
    for (int round = 0; round < 20; round++) {
        thread = start(give_back, NULL, round % 2 ? 5 : 20);
        OK(patina_thread_detach(thread));
        nap(PATINA_US(20));
    }
    expect_bad_handle(thread);
    EQUAL(patina_mem_available(), memory);
}

static void printing_gives_the_length(void)
{
    char line[121] = {0};
    memset(line, 'x', 120);
    EQUAL(patina_io_print("%s\n", line), 121);
    EQUAL(patina_io_print("tab\tand é"), 10);
    EQUAL(patina_io_print(" pass\n"), 6);
    patina_io_print("\r[other] forged\n");
}

static int outlive_main(void *main_thread)
{
    int status;
    OK(patina_thread_join(*(patina_thread_t *)main_thread, &status));
    EQUAL(status, 7);
    EQUAL(join(start(give_back, (void *)3, 20)), 3);
    passed();
    patina_io_print("last words");
    return 42;
}

int main(void)
{
    static patina_thread_t self;
    errno = EDOM;
    time_saturates();
    creation_is_checked();
    parameters_read_back();
    threads_end();
    detached_threads_are_freed();
    printing_gives_the_length();
    EQUAL(errno, EDOM);

    self = patina_thread_self();
    start(outlive_main, &self, 5);
    patina_thread_exit(7);
}
