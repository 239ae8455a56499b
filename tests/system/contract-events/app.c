#include "../check.h"

static patina_event_t handler, other;
static patina_signal_t signal;
static patina_timer_t timer;
static patina_notice_t notice;

#define NOTICE(from, expected_tag, expected_count)                                                           \
    do {                                                                                                     \
        OK(patina_event_poll(from, &notice));                                                                \
        EQUAL(notice.tag, expected_tag);                                                                     \
        EQUAL(notice.count, expected_count);                                                                 \
    } while (0)
#define NO_NOTICE(from) EQUAL(patina_event_poll(from, &notice), -EAGAIN)

static int await_tag(void *unused)
{
    patina_notice_t got;
    int error = patina_event_wait(handler, &got);
    return error ? error : (int)got.tag;
}

static void expect_bad_handler(patina_event_t bad)
{
    EQUAL(patina_event_add(bad, signal.source, 0), -EBADF);
    EQUAL(patina_event_remove(bad, signal.source), -EBADF);
    EQUAL(patina_event_wait(bad, &notice), -EBADF);
    EQUAL(patina_event_wait_until(bad, &notice, 0), -EBADF);
    EQUAL(patina_event_poll(bad, &notice), -EBADF);
    EQUAL(patina_event_delete(bad), -EBADF);
}

static void expect_bad_timer(patina_source_t source)
{
    patina_timer_t bad = {source};
    EQUAL(patina_timer_start_oneshot(bad, 0), -EBADF);
    EQUAL(patina_timer_start_periodic(bad, 0, 0), -EBADF);
    EQUAL(patina_timer_cancel(bad), -EBADF);
    EQUAL(patina_timer_free(bad), -EBADF);
}

static void expect_bad_signal(patina_source_t source)
{
    EQUAL(patina_signal_trigger((patina_signal_t){source}), -EBADF);
    EQUAL(patina_signal_destroy((patina_signal_t){source}), -EBADF);
}

static void limits_and_handles_are_checked(void)
{
    patina_event_t old_handler;
    patina_signal_t old_signal;
    patina_timer_t old_timer;
    OK(patina_event_create(&old_handler));
    OK(patina_signal_create(&old_signal));
    OK(patina_timer_create(&old_timer));
    EQUAL(patina_event_create(&other), -ENOMEM);
    EQUAL(patina_signal_create(&signal), -ENOMEM);
    EQUAL(patina_timer_create(&timer), -ENOMEM);
    OK(patina_event_delete(old_handler));
    OK(patina_signal_destroy(old_signal));
    OK(patina_timer_free(old_timer));
    OK(patina_event_create(&other));

    expect_bad_handler(old_handler);
    expect_bad_handler((patina_event_t){0});
    expect_bad_handler((patina_event_t){signal.source.id});
    patina_source_t no_sources[] = {old_signal.source, old_timer.source, {0},
                                    {UINT32_MAX},      {other.id},       {patina_thread_self().id}};
    for (size_t i = 0; i < sizeof no_sources / sizeof *no_sources; i++) {
        EQUAL(patina_event_add(handler, no_sources[i], 0), -EBADF);
        EQUAL(patina_event_remove(handler, no_sources[i]), -EBADF);
        expect_bad_timer(no_sources[i]);
        expect_bad_signal(no_sources[i]);
    }
    expect_bad_timer(signal.source);
    expect_bad_signal(timer.source);
}

static void sources_move_between_handlers(void)
{
    OK(patina_signal_trigger(signal));
    OK(patina_signal_trigger(signal));
    OK(patina_event_add(other, signal.source, UINT32_MAX));
    EQUAL(patina_event_add(other, signal.source, 1), -EBUSY);
    EQUAL(patina_event_add(handler, signal.source, 1), -EBUSY);
    EQUAL(patina_event_remove(handler, signal.source), -ENOENT);
    NOTICE(other, UINT32_MAX, 2);
    NO_NOTICE(other);

    OK(patina_signal_trigger(signal));
    OK(patina_event_remove(other, signal.source));
    NO_NOTICE(other);

    patina_signal_t brief;
    OK(patina_signal_create(&brief));
    OK(patina_event_add(other, brief.source, 2));
    OK(patina_signal_trigger(brief));
    OK(patina_signal_destroy(brief));
    NO_NOTICE(other);

    OK(patina_event_add(other, timer.source, 3));
    OK(patina_event_delete(other));
    OK(patina_timer_start_oneshot(timer, in(PATINA_US(10))));
    nap(PATINA_US(20));
    OK(patina_event_add(handler, timer.source, 4));
    NOTICE(handler, 4, 1);
    OK(patina_event_add(handler, signal.source, 5));
    patina_event_poll(handler, &notice); /* The firing that was never collected may come along. */
}

static void timers_keep_their_schedule(void)
{
    CHECK(patina_timer_precision() > 0 && patina_timer_precision() <= PATINA_US(1));
    EQUAL(patina_timer_start_periodic(timer, 0, 0), -EINVAL);
    OK(patina_timer_start_oneshot(timer, 0));
    OK(patina_event_wait_until(handler, &notice, 0));
    OK(patina_timer_start_oneshot(timer, 0));
    OK(patina_timer_cancel(timer));
    NO_NOTICE(handler);
    OK(patina_timer_start_oneshot(timer, 0));
    OK(patina_timer_start_oneshot(timer, PATINA_FOREVER));
    EQUAL(patina_event_wait_until(handler, &notice, in(PATINA_US(30))), -ETIMEDOUT);

    patina_time_t first = in(PATINA_US(100));
    OK(patina_timer_start_periodic(timer, first, PATINA_US(100)));
    OK(patina_thread_sleep_until(first + PATINA_US(450)));
    NOTICE(handler, 4, 5);
    OK(patina_event_wait(handler, &notice));
    CHECK(patina_time_current() - (first + PATINA_US(500)) < PATINA_US(10));

    OK(patina_timer_start_periodic(timer, in(0), PATINA_FOREVER));
    NOTICE(handler, 4, 1);
    NO_NOTICE(handler);

    OK(patina_timer_start_periodic(timer, 0, 1));
    nap(patina_time_create(5, 0));
    NOTICE(handler, 4, UINT32_MAX);
    OK(patina_timer_cancel(timer));
}

static void notices_keep_their_order(void)
{
    OK(patina_timer_start_oneshot(timer, in(PATINA_US(20))));
    nap(PATINA_US(40));
    OK(patina_signal_trigger(signal));
    NOTICE(handler, 4, 1);
    NOTICE(handler, 5, 1);

    OK(patina_timer_start_oneshot(timer, in(PATINA_US(20))));
    OK(patina_signal_trigger(signal));
    nap(PATINA_US(40));
    OK(patina_signal_trigger(signal));
    NOTICE(handler, 5, 2);
    NOTICE(handler, 4, 1);

    OK(patina_signal_trigger(signal));
    OK(patina_timer_start_oneshot(timer, 0));
    NOTICE(handler, 5, 1);
    NOTICE(handler, 4, 1);
}

static void each_notice_has_one_waiter(void)
{
    patina_thread_t last = start(await_tag, NULL, 11), first = start(await_tag, NULL, 14);
    patina_thread_t second = start(await_tag, NULL, 13), third = start(await_tag, NULL, 13);
    OK(patina_timer_start_oneshot(timer, in(PATINA_US(20))));
    EQUAL(join(first), 4);
    OK(patina_signal_trigger(signal));
    EQUAL(join(second), 5);
    OK(patina_event_delete(handler));
    EQUAL(join(third), -EIDRM);
    EQUAL(join(last), -EIDRM);
}

int main(void)
{
    OK(patina_event_create(&handler));
    OK(patina_signal_create(&signal));
    OK(patina_timer_create(&timer));
    limits_and_handles_are_checked();
    sources_move_between_handlers();
    timers_keep_their_schedule();
    notices_keep_their_order();
    each_notice_has_one_waiter();
    return passed();
}
