#include "../check.h"

enum { OFFSETS = 1500 };

static patina_semaphore_t tokens;
static patina_endpoint_t out, input;
static patina_event_t events;
static patina_signal_t bell;
static patina_mutex_t lock;
static volatile int holders;

struct pair {
    int (*wait)(patina_time_t deadline);
    int (*wake)(void);
};

static int take(patina_time_t deadline) { return patina_semaphore_take_until(&tokens, deadline); }
static int give(void) { return patina_semaphore_give(&tokens); }
static int receive(patina_time_t deadline)
{
    return patina_channel_recv_until(&input, &(char){0}, 1, deadline);
}
static int transmit(void) { return patina_channel_send(&out, "", 0); }
static int notice(patina_time_t deadline)
{
    return patina_event_wait_until(events, &(patina_notice_t){0}, deadline);
}
static int ring(void) { return patina_signal_trigger(bell); }

static int receive_by_event(patina_time_t deadline)
{
    int result;
    while ((result = patina_channel_recv(&input, &(char){0}, 1)) == -EAGAIN) {
        if ((result = notice(deadline)) < 0)
            break;
    }
    return result;
}

static int exclude(void)
{
    OK(patina_mutex_lock_until(&lock, in(PATINA_MS(1))));
    EQUAL(++holders, 1);
    spin_until(in(50));
    holders--;
    return patina_mutex_unlock(&lock);
}

static struct pair pair;
static patina_time_t origin;
static int urgent_waits;

static patina_time_t round_start(unsigned round) { return origin + round * PATINA_US(12); }

static void act(int waits, unsigned round)
{
    if (pair.wait == NULL || !waits)
        OK(pair.wake());
    else
        OK(pair.wait(in(PATINA_MS(1))));
    /* The next round's wake-up would hide a lost one. */
    CHECK(patina_time_current() < round_start(round + 1));
}

static int urgent(void *unused)
{
    for (unsigned round = 0; round < OFFSETS; round++) {
        OK(patina_thread_sleep_until(round_start(round) + round));
        act(urgent_waits, round);
    }
    return 0;
}

static void sweep(struct pair chosen)
{
    pair = chosen;
    for (urgent_waits = 0; urgent_waits < 2; urgent_waits++) {
        origin = in(PATINA_MS(2));
        patina_thread_t other = start(urgent, NULL, 20);
        for (unsigned round = 0; round < OFFSETS; round++) {
            OK(patina_thread_sleep_until(round_start(round) - PATINA_US(3)));
            spin_until(round_start(round) + 100);
            /* A timer tick is ten instructions: reach those in between too. */
            for (unsigned i = round % 10 + 1; i > 0; i--)
                __asm__ volatile("nop");
            act(!urgent_waits, round);
        }
        OK(join(other));
        if (pair.wait != NULL)
            EQUAL(pair.wait(in(PATINA_US(20))), -ETIMEDOUT);
    }
}

int main(void)
{
    patina_channel_t channel;
    OK(patina_semaphore_create(&tokens, 0, 4));
    OK(patina_mutex_create(&lock, 0));
    OK(patina_channel_create(&channel, NULL, 1, 2));
    OK(patina_channel_get_send(&out, channel));
    OK(patina_channel_get_recv(&input, channel));
    OK(patina_event_create(&events));
    OK(patina_signal_create(&bell));
    OK(patina_event_add(events, bell.source, 0));

    sweep((struct pair){take, give});
    sweep((struct pair){receive, transmit});
    sweep((struct pair){notice, ring});
    sweep((struct pair){NULL, exclude});
    OK(patina_event_add(events, input.source, 1));
    sweep((struct pair){receive_by_event, transmit});
    return passed();
}
