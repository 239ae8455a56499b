#include "race.h"

#define LAST_MESSAGE 0

static patina_mutex_t mutex;
static patina_semaphore_t semaphore;
static patina_endpoint_t sender, receiver;
static patina_event_t handler;
static patina_signal_t signal;
static patina_timer_t timer;
static patina_thread_t third;

static volatile int inside, entries, notices;
static volatile bool is_cancelled;
static uint32_t sent, received;

void races_init(void)
{
    patina_channel_t channel;
    OK(patina_mutex_create(&mutex, 0));
    OK(patina_semaphore_create(&semaphore, 0, 2));
    OK(patina_channel_create(&channel, NULL, sizeof sent, 2));
    OK(patina_channel_get_send(&sender, channel));
    OK(patina_channel_get_recv(&receiver, channel));
    OK(patina_event_create(&handler));
    OK(patina_signal_create(&signal));
    OK(patina_timer_create(&timer));
    OK(patina_event_add(handler, signal.source, 0));
}

static void kill_actor(void) { OK(patina_thread_kill(actor)); }

/* ---- Mutexes ---- */

static void lock(void) { OK(patina_mutex_lock(&mutex)); }
static void unlock(void) { OK(patina_mutex_unlock(&mutex)); }

static void enter(void)
{
    CHECK(inside++ == 0);
    entries++;
    inside--;
}

static void enter_and_unlock(void)
{
    enter();
    unlock();
}

static void use_mutex(void)
{
    lock();
    enter_and_unlock();
}

static void use_abandoned_mutex(void)
{
    int result = patina_mutex_lock(&mutex);
    CHECK(result == 0 || result == -EOWNERDEAD);
    enter_and_unlock();
}

static void check_entries(int count)
{
    EXPECT(entries, count);
    entries = 0;
    OK(patina_mutex_try_lock(&mutex));
    unlock();
}

static void check_one_entry(void) { check_entries(1); }
static void check_two_entries(void) { check_entries(2); }

static void check_three_entries(void)
{
    OK(join(third));
    check_entries(3);
}

static void give(void) { OK(patina_semaphore_give(&semaphore)); }
static void take(void) { OK(patina_semaphore_take(&semaphore)); }

static int hold_mutex(void *for_ever)
{
    lock();
    give();
    if (for_ever)
        patina_thread_sleep_until(PATINA_FOREVER);
    enter_and_unlock();
    return 0;
}

static void let_third_hold(void *for_ever)
{
    third = spawn(hold_mutex, for_ever, for_ever ? ABOVE_ACTOR : BELOW_ACTOR);
    take();
}

static void let_third_hold_briefly(void) { let_third_hold(NULL); }
static void let_third_hold_for_ever(void) { let_third_hold(&third); }

static int await_mutex(void *)
{
    use_abandoned_mutex();
    return 0;
}

static void hold_against_third(void)
{
    lock();
    third = spawn(await_mutex, NULL, ABOVE_ACTOR);
}

static void check_third_entered(void)
{
    OK(join(third));
    check_one_entry();
}

/* ---- Semaphores ---- */

static void use_token(void)
{
    take();
    enter();
    give();
}

static void check_no_token(void) { EXPECT(patina_semaphore_try_take(&semaphore), -EAGAIN); }

static void check_one_token(void)
{
    OK(patina_semaphore_try_take(&semaphore));
    check_no_token();
    check_two_entries();
}

static int await_token(void *) { return patina_semaphore_take(&semaphore); }
static void let_third_take(void) { third = spawn(await_token, NULL, ABOVE_ACTOR); }

static void give_twice(void)
{
    give();
    give();
}

static void check_both_took(void)
{
    OK(join(third));
    check_no_token();
}

/* ---- Channels ---- */

static void send_number(uint32_t number)
{
    OK(patina_channel_send_until(&sender, &number, sizeof number, PATINA_FOREVER));
}

static uint32_t receive_number(void)
{
    uint32_t number;
    EXPECT(patina_channel_recv_until(&receiver, &number, sizeof number, PATINA_FOREVER), sizeof number);
    return number;
}

static void send(void) { send_number(++sent); }
static void receive(void) { CHECK(receive_number() == ++received); }

static void fill(void)
{
    send();
    send();
}

static void check_empty(void)
{
    EXPECT(patina_channel_recv(&receiver, &(uint32_t){0}, sizeof sent), -EAGAIN);
}

static void check_full(void)
{
    receive();
    receive();
    check_empty();
}

static int receive_all(void *)
{
    while (receive_number() != LAST_MESSAGE) {
    }
    return 0;
}

static void let_third_receive(void) { third = spawn(receive_all, NULL, ABOVE_ACTOR); }
static void send_any(void) { send_number(LAST_MESSAGE + 1); }

/* Whether or not the killed thread's message went, the next must arrive. */
static void check_still_delivers(void)
{
    send_number(LAST_MESSAGE);
    OK(join(third));
    check_empty();
}

/* A position that wraps takes other instructions, so each trial starts at the same one. */
static void rewind_ring(void)
{
    static patina_channel_t channel;
    OK(patina_channel_close(&sender));
    OK(patina_channel_close(&receiver));
    OK(patina_channel_create(&channel, NULL, sizeof sent, 2));
    OK(patina_channel_get_send(&sender, channel));
    OK(patina_channel_get_recv(&receiver, channel));
    OK(patina_channel_destroy(channel));
}

static void rewind_and_fill(void)
{
    rewind_ring();
    fill();
}

static void rewind_for_third(void)
{
    rewind_ring();
    let_third_receive();
}

/* ---- Events and timers ---- */

static void trigger(void) { OK(patina_signal_trigger(signal)); }

static void wait(void)
{
    patina_notice_t notice;
    OK(patina_event_wait(handler, &notice));
    notices += (int)notice.count;
}

static void check_notices(int count)
{
    EXPECT(notices, count);
    notices = 0;
    EXPECT(patina_event_poll(handler, &(patina_notice_t){0}), -EAGAIN);
}

static int await_two_notices(void *)
{
    while (notices < 2)
        wait();
    return 0;
}

static void let_third_wait(void) { third = spawn(await_two_notices, NULL, ABOVE_ACTOR); }
static void check_one_notice(void) { check_notices(1); }

static void check_two_notices(void)
{
    OK(join(third));
    check_notices(2);
}

static void check_wait_was_killed(void)
{
    EXPECT(actor_status, PATINA_STATUS_KILLED);
    check_notices(0);
}

static void fire_timer(void)
{
    is_cancelled = false;
    OK(patina_event_add(handler, timer.source, 1));
    OK(patina_timer_start_oneshot(timer, 0));
}

static void cancel(void)
{
    OK(patina_timer_cancel(timer));
    is_cancelled = true;
}

static void poll_timer(void)
{
    bool was_cancelled = is_cancelled;
    patina_notice_t notice;
    int result = patina_event_poll(handler, &notice);
    CHECK(result == -EAGAIN || (result == 0 && notice.count == 1 && !was_cancelled));
}

static void check_cancelled(void)
{
    check_notices(0);
    OK(patina_event_remove(handler, timer.source));
}

/* ---- The end of a thread ---- */

static void kill_third(void) { OK(patina_thread_kill(third)); }
static void exit_with_7(void) { patina_thread_exit(7); }

static void take_mutex_over(void)
{
    EXPECT(patina_mutex_lock(&mutex), -EOWNERDEAD);
    enter_and_unlock();
}

static void check_third_was_killed(void)
{
    EXPECT(join(third), PATINA_STATUS_KILLED);
    check_one_entry();
}

static void kill_and_take_over(void)
{
    kill_actor();
    take_mutex_over();
}

static void check_exit(void)
{
    CHECK(actor_status == 7 || actor_status == PATINA_STATUS_KILLED);
    check_one_entry();
}

const struct race races[] = {
    {"lock and unlock, against the same", NULL, use_mutex, use_mutex, check_two_entries},
    {"lock of a held mutex, against lock", let_third_hold_briefly, use_mutex, use_mutex, check_three_entries},
    {"unlock to a waiter, against lock", hold_against_third, enter_and_unlock, use_mutex,
     check_three_entries},
    {"unlock to a waiter, against kill", hold_against_third, unlock, kill_actor, check_third_entered},
    {"take and give, against the same", give, use_token, use_token, check_one_token},
    {"take that waits, against give", NULL, take, give, check_no_token},
    {"give to a waiter, against take", let_third_take, give_twice, take, check_both_took},
    {"send, against receive", rewind_ring, send, receive, check_empty},
    {"send that waits, against receive", rewind_and_fill, send, receive, check_full},
    {"receive that waits, against send", rewind_ring, receive, send, check_empty},
    {"receive from a full ring, against send", rewind_and_fill, receive, send, check_full},
    {"trigger of a waiter, against trigger", let_third_wait, trigger, trigger, check_two_notices},
    {"wait, against trigger", NULL, wait, trigger, check_one_notice},
    {"wait, against kill", NULL, wait, kill_actor, check_wait_was_killed},
    {"cancel of a due timer, against poll", fire_timer, cancel, poll_timer, check_cancelled},
    {"kill of an owner, against lock", let_third_hold_for_ever, kill_third, take_mutex_over,
     check_third_was_killed},
    {"exit of an owner, against kill and lock", lock, exit_with_7, kill_and_take_over, check_exit},
    {"send to a waiter, against kill", rewind_for_third, send_any, kill_actor, check_still_delivers},
};

const size_t race_count = COUNT_OF(races);
