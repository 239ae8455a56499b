#include "parts.h"
#include <patina/blockpoint.h>

static patina_blockpoint_t blockpoint;
static volatile int is_open;

static int pass_gate(patina_time_t deadline)
{
    patina_checkpoint_t checkpoint = {0};
    while (!is_open) {
        int error = patina_blockpoint_wait_until(&blockpoint, &checkpoint, deadline);
        if (error)
            return error;
    }
    return 0;
}

static int pass(void *letter)
{
    int result = pass_gate(PATINA_FOREVER);
    mark(*(char *)letter);
    return result;
}

void test_blockpoints(void)
{
    OK(patina_blockpoint_create(&blockpoint));
    OK(patina_blockpoint_wake_one(&blockpoint));
    OK(patina_blockpoint_wake_all(&blockpoint));
    patina_time_t deadline = in(PATINA_US(40));
    EQUAL(pass_gate(deadline), -ETIMEDOUT);
    CHECK(patina_time_current() >= deadline);

    /* A wake-up between the checkpoint and the block is not lost. */
    patina_checkpoint_t checkpoint = {0};
    OK(patina_blockpoint_wait_until(&blockpoint, &checkpoint, PATINA_FOREVER));
    OK(patina_blockpoint_wake_one(&blockpoint));
    OK(patina_blockpoint_wait_until(&blockpoint, &checkpoint, in(PATINA_MS(1))));

    patina_thread_t waiters[] = {start(pass, "d", 11), start(pass, "b", 12), start(pass, "a", 13),
                                 start(pass, "c", 12)};
    OK(patina_blockpoint_wake_all(&blockpoint));
    TRAIL("");
    is_open = 1;
    OK(patina_blockpoint_wake_one(&blockpoint));
    TRAIL("a");
    OK(patina_blockpoint_wake_all(&blockpoint));
    TRAIL("bcd");
    for (int i = 0; i < 4; i++)
        OK(join(waiters[i]));

    is_open = 0;
    patina_thread_t waiter = start(pass, "e", 20);
    OK(patina_blockpoint_destroy(&blockpoint));
    TRAIL("e");
    EQUAL(join(waiter), -EIDRM);
    EQUAL(pass_gate(0), -EBADF);
    EQUAL(patina_blockpoint_wake_one(&blockpoint), -EBADF);
    EQUAL(patina_blockpoint_wake_all(&blockpoint), -EBADF);
    EQUAL(patina_blockpoint_destroy(&blockpoint), -EBADF);
}
