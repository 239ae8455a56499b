/* Threads and timers that show which costs grow with a system's size. */
#include "crowd.h"

#ifndef CROWD_SLEEPERS
#define CROWD_SLEEPERS   1
#define CROWD_PRIORITIES 1 /* of the sleepers: H's, or that many from the top */
#define CROWD_WAITING    1
#define CROWD_READY      1
#define CROWD_TIMERS     1
#endif

enum { STACK = 2048 };

/* Members of one kind, which take that kind's turn one after another. */
struct kind {
    patina_time_t turn, members;
    patina_series_t *volatile series; /* while their lateness is wanted */
};

static struct kind sleepers = {TURN, CROWD_SLEEPERS}, timers = {2 * TURN, CROWD_TIMERS};
static patina_mutex_t recording;
static patina_semaphore_t never, recorded;
static patina_thread_t collector;
static volatile bool collecting;
static patina_time_t timers_due[CROWD_TIMERS];
static struct shared *shared;

/* Turns that a busy row has made it miss are left out. */
static patina_time_t next_turn(const struct kind *kind, uintptr_t member)
{
    patina_time_t first = member * ROUND + kind->turn, period = kind->members * ROUND;
    return first + (patina_time_current() + period - first) / period * period;
}

static void note_wake_up(struct kind *kind, patina_time_t lateness)
{
    __atomic_fetch_add(&shared->work_done, 1, __ATOMIC_RELAXED);
    MUST(patina_mutex_lock(&recording));
    if (kind->series && !patina_measure_add(kind->series, lateness)) {
        kind->series = NULL;
        MUST(patina_semaphore_give(&recorded));
    }
    MUST(patina_mutex_unlock(&recording));
}

static int sleep_in_turn(void *member)
{
    for (;;) {
        patina_time_t due = next_turn(&sleepers, (uintptr_t)member);
        int slept = patina_thread_sleep_until(due);
        note_wake_up(&sleepers, patina_time_current() - due);
        MUST(slept);
    }
    return 0;
}

void crowd_note_timer(patina_notice_t notice, patina_time_t now)
{
    patina_time_t *due = &timers_due[notice.tag - OWN_TIMER - 1];
    note_wake_up(&timers, now - *due);
    *due += notice.count * timers.members * ROUND;
}

static int collect(void *)
{
    for (patina_event_t handler = timer_handler(); collecting;) {
        patina_notice_t notice;
        MUST(patina_event_wait(handler, &notice));
        crowd_note_timer(notice, patina_time_current());
    }
    return 0;
}

void crowd_take_timers(void)
{
    collecting = true;
    collector = spawn(collect, NULL, HIGH);
}

void crowd_leave_timers(void)
{
    collecting = false;
    MUST(patina_thread_join(collector, NULL));
}

static int wait_for_good(void *) { return patina_semaphore_take(&never); }

static int stay_ready(void *)
{
    for (;;) {
    }
    return 0;
}

static void spawn_many(int (*entry)(void *), unsigned count, unsigned highest, unsigned priorities)
{
    for (uintptr_t i = 0; i < count; i++) {
        /* In steps of 7, so that those which wake in turn are far apart in priority. */
        patina_thread_params_t params = {.priority = highest - i * 7 % priorities, .stack_size = STACK};
        MUST(patina_thread_create(&(patina_thread_t){0}, entry, (void *)i, &params));
    }
}

void crowd_gather(void)
{
    shared = map_shared();
    MUST(patina_mutex_create(&recording, 0));
    MUST(patina_semaphore_create(&never, 0, 1));
    MUST(patina_semaphore_create(&recorded, 0, 1));
    spawn_many(wait_for_good, CROWD_WAITING, PATINA_PRIORITY_MAX, PATINA_PRIORITY_MAX - 1);
    sleep_for(PATINA_MS(10 * SLOWNESS));

    /* These never block, so they lie below L and below every sleeper. */
    unsigned highest = CROWD_PRIORITIES == 1 ? LOW - 1 : PATINA_PRIORITY_MAX - CROWD_PRIORITIES;
    spawn_many(stay_ready, CROWD_READY, highest, highest);
    spawn_many(sleep_in_turn, CROWD_SLEEPERS, CROWD_PRIORITIES == 1 ? HIGH : PATINA_PRIORITY_MAX,
               CROWD_PRIORITIES);

    for (unsigned i = 0; i < CROWD_TIMERS; i++) {
        patina_timer_t timer;
        MUST(patina_timer_create(&timer));
        MUST(patina_event_add(timer_handler(), timer.source, OWN_TIMER + 1 + i));
        timers_due[i] = next_turn(&timers, i);
        MUST(patina_timer_start_periodic(timer, timers_due[i], timers.members * ROUND));
    }
    crowd_take_timers();
}

/* Starts in H's turn, so that the runner's own work holds up no wake-up. */
static void time_wake_ups(struct kind *kind, patina_series_t *series)
{
    MUST(patina_thread_sleep_until(coming_round()));
    kind->series = series;
    MUST(patina_semaphore_take(&recorded));
}

void time_sleepers(patina_series_t *series, const struct row *) { time_wake_ups(&sleepers, series); }
void time_crowd_timers(patina_series_t *series, const struct row *) { time_wake_ups(&timers, series); }
