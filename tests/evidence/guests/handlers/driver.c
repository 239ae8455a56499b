#include "guest.h"
#include "ticker.h"
#include <copy.bpf.h>
#include <count.bpf.h>
#include <longest.bpf.h>
#include <string.h>
#include <stuck.bpf.h>

#define ATTACH(name, second)                                                                                 \
    patina_handler_attach(&handler, &timer, second, name##_program, name##_program_size)
#define TALLY        ((volatile struct tally *)handler.state)
#define MIN_INTERVAL PATINA_US(5)

static patina_device_t timer, other;
static patina_handler_t handler;

static void nap(patina_time_t duration) { OK(patina_thread_sleep_until(from_now(duration))); }

static void spin(patina_time_t duration)
{
    for (patina_time_t end = from_now(duration); patina_time_current() < end;) {
    }
}

static bool fires_within(patina_time_t duration)
{
    return patina_device_wait_until(&timer, from_now(duration)) == 0;
}

static void quieten(void)
{
    ticker_stop(timer.registers);
    ticker_clear(timer.registers);
    nap(2 * MIN_INTERVAL);
    while (fires_within(PATINA_US(1))) {
    }
}

static void counts_without_a_thread(void)
{
    OK(ATTACH(count, NULL));
    CHECK(handler.cost > 0 && handler.cost < 30);
    ticker_start(timer.registers, 100);
    CHECK(!fires_within(PATINA_MS(2)));
    uint32_t while_idle = TALLY->count; /* QEMU's timers may skip ticks then. */
    spin(PATINA_MS(2));
    CHECK(while_idle >= 10 && TALLY->count >= while_idle + 20);
    TALLY->count = 40;
    for (uint32_t next = 45; next <= 60; next += 5) {
        TALLY->wake_at = next;
        CHECK(fires_within(PATINA_MS(2)));
        CHECK(TALLY->count == next);
    }
    /* It is masked now, as after any firing. */
    nap(PATINA_US(350));
    CHECK(TALLY->count == 60);
    OK(patina_device_unmask(&timer));
}

static void a_refusal_leaves_the_earlier_one(void)
{
    static uint64_t program[513];
    volatile struct tally *earlier = TALLY;
    const uint64_t zero_result = 0xB7, past_the_state = 0x01000262, in_the_state = 0x0262, leave = 0x95;
    memcpy(program, (uint64_t[]){zero_result, past_the_state, leave}, 24);
    CHECK(patina_handler_attach(&handler, &timer, NULL, program, 24) == -ENOEXEC);
    CHECK(handler.refused_at == 1 && strstr(handler.reason, "past the end"));
    CHECK(patina_handler_attach(&handler, &timer, NULL, program, 0) == -ENOEXEC);
    CHECK(patina_handler_attach(&handler, &timer, NULL, program, 23) == -ENOEXEC);
    for (int i = 1; i < 511; i++)
        program[i] = in_the_state;
    program[511] = program[512] = leave;
    CHECK(patina_handler_attach(&handler, &timer, NULL, program, 512 * 8) == -E2BIG && handler.cost > 400);
    CHECK(patina_handler_attach(&handler, &timer, NULL, program, sizeof program) == -ENOEXEC);
    CHECK(ATTACH(copy, NULL) == -ENOEXEC);
    CHECK(patina_handler_attach(&handler, &timer, NULL, NULL, 8) == -EINVAL);
    CHECK(patina_handler_attach(&handler, &other, NULL, count_program, count_program_size) == -EPERM);
    CHECK(patina_handler_detach(&other) == -EPERM);
    CHECK(ATTACH(copy, &(patina_device_t){0}) == -EBADF);
    uint32_t before = earlier->count;
    spin(PATINA_MS(1));
    CHECK(TALLY == earlier && earlier->count >= before + 10);
}

static void a_replacement_loses_nothing(void)
{
    quieten();
    OK(ATTACH(count, NULL));
    uint32_t total = 0;
    patina_time_t began = patina_time_current();
    ticker_start(timer.registers, 15);
    for (int i = 0; i < 200; i++) {
        volatile struct tally *earlier = TALLY;
        OK(i % 2 ? ATTACH(count, NULL) : ATTACH(copy, &other));
        total += earlier->count;
        spin((patina_time_t)i * 37);
    }
    ticker_stop(timer.registers);
    uint32_t due = (uint32_t)((patina_time_current() - began) / PATINA_US(15));
    patina_io_print("counted=%u due=%u\n", (unsigned)(total + TALLY->count), (unsigned)due);
    CHECK(!fires_within(PATINA_US(1)));
}

static int attach_the_longest(void *)
{
    patina_handler_t own;
    int error = patina_handler_attach(&own, &timer, NULL, longest_program, longest_program_size);
    CHECK(error == -EBUSY || (error == 0 && own.cost > 385));
    return error;
}

static void two_programs_are_never_mixed(void)
{
    quieten();
    int result = 0;
    for (unsigned round = 1; result != -EBUSY; round++) {
        CHECK(round < 20);
        patina_thread_t rival = spawn(attach_the_longest, NULL, 2);
        nap(PATINA_US(3) * round);
        OK(ATTACH(count, NULL));
        OK(patina_thread_join(rival, &result));
    }
}

static void detaching_gives_the_interrupt_back(void)
{
    ((volatile uint32_t *)other.registers)[OTHER_REGISTER] = 77;
    for (int way = 0; way < 3; way++) {
        quieten();
        OK(ATTACH(copy, &other));
        ticker_start(timer.registers, 100);
        OK(patina_device_unmask(&timer));
        spin(PATINA_US(250));
        EXPECT((int)TALLY->count, 2);
        CHECK(TALLY->copied == 77);
        patina_device_t *closed = way == 1 ? &other : &timer;
        if (way == 0) {
            OK(patina_handler_detach(&timer));
        } else {
            OK(patina_device_close(closed));
            OK(patina_device_open(closed, way == 1 ? OTHER : TICKER));
        }
        uint32_t count = TALLY->count;
        CHECK(fires_within(PATINA_US(250)) && TALLY->count == count);
    }
}

static patina_process_t launch(enum child_role role)
{
    patina_process_t child;
    OK(patina_process_create(&child, "child", role));
    return child;
}

static int reap(patina_process_t child)
{
    int status;
    OK(patina_process_join(child, &status));
    return status;
}

static unsigned time_of_work(void)
{
    patina_time_t began = patina_time_current();
    for (volatile int i = 0; i < 100000; i++) {
    }
    return (unsigned)(patina_time_current() - began);
}

/* Two lines are stuck, while this thread sleeps, spins and is woken. */
static void stuck_lines_take_their_share(void)
{
    quieten();
    unsigned alone = time_of_work();
    patina_process_t child = launch(IS_STUCK);
    nap(PATINA_MS(5));
    OK(ATTACH(longest, NULL));
    ticker_start(timer.registers, 15);
    nap(PATINA_US(100));
    patina_io_print("alone=%u beside=%u\n", alone, time_of_work());
    uint32_t before = TALLY->count;
    patina_time_t began = patina_time_current(), latest = 0;
    for (uint32_t round = 0; round < 300; round++) {
        patina_time_t due = from_now(PATINA_US(3) + round * 101);
        OK(patina_thread_sleep_until(due));
        patina_time_t late = patina_time_current() - due;
        latest = late > latest ? late : latest;
        spin(round * 13);
        TALLY->wake_at = TALLY->count + 3;
        CHECK(fires_within(PATINA_US(100)));
        OK(patina_device_unmask(&timer));
    }
    patina_io_print("cost=%u runs=%u allowed=%u latest=%u\n", handler.cost, (unsigned)(TALLY->count - before),
                    (unsigned)((patina_time_current() - began) / MIN_INTERVAL + 1), (unsigned)latest);
    OK(patina_process_kill(child));
    reap(child);
    /* The end of its rest must not unmask a line that has been closed. */
    OK(patina_device_close(&timer));
    OK(patina_device_open(&timer, TICKER));
    OK(ATTACH(stuck, NULL));
    nap(PATINA_US(100));
    CHECK(TALLY->count == 0);
}

int main(void)
{
    OK(patina_device_open(&timer, TICKER));
    OK(patina_device_open(&other, OTHER));
    counts_without_a_thread();
    a_refusal_leaves_the_earlier_one();
    a_replacement_loses_nothing();
    two_programs_are_never_mixed();
    detaching_gives_the_interrupt_back();
    stuck_lines_take_their_share();
    CHECK(reap(launch(LEAVES)) == 0);
    CHECK(reap(launch(TOUCHES_NOTHING)) == PATINA_STATUS_FAULTED);
    CHECK(reap(launch(LEAVES)) == 0);
    return 0;
}
