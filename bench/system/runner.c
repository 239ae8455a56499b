/* Runs the chosen rows, one after another. */
#include "crowd.h"
#include <assert.h>
#include <string.h>

#ifndef ROWS
#define ROWS            " invocation " /* names with a space on each side */
#define SAMPLES         100
#define WAKE_UP_SAMPLES 1000
#define BATCH           200 /* the most samples in one series; a longer row is run several times */
#define SETTLE_MS       1   /* for the console to drain, whose interrupts would land in the next row */
#endif

enum { KNOWN_LOOPS = 200, RESTARTS = 100 };
static_assert(KNOWN_LOOPS <= BATCH);

#define L2H   .receiver = HIGH, .sender = LOW
#define H2L   .receiver = LOW, .sender = HIGH
#define EQUAL .receiver = HIGH, .sender = HIGH

static const struct row clock_check = {"clock_check", time_known_loops, EQUAL};

static const struct row rows[] = {
    {"invocation", time_invocation, EQUAL},
    {"switch_thread", time_thread_switch, EQUAL},
    {"switch_process", time_process_switch, EQUAL},
    {"mutex_uncontended", time_free_mutex, EQUAL},
    {"semaphore_uncontended", time_free_semaphore, EQUAL},
    {"mutex_contended", time_held_mutex, L2H},
    {"semaphore_contended", time_held_semaphore, L2H},
    {"event_l2h", time_event, L2H},
    {"event_h2l", time_event, H2L},
    {"event_equal", time_event, EQUAL},
    {"timer", time_timer, L2H, .wakes = true},
    {"channel_l2h", time_channel, L2H, .route = {.bytes = 4}},
    {"channel_h2l", time_channel, H2L, .route = {.bytes = 4}},
    {"channel_event_l2h", time_channel, L2H, .route = {.bytes = 4, .by_event = true}},
    {"channel_event_h2l", time_channel, H2L, .route = {.bytes = 4, .by_event = true}},
    {"interrupt", time_interrupt, L2H, .wakes = UNDER_LOAD},
    {"interrupt_process", time_interrupt_of_peer, L2H},
    {"handler_store", time_first_store, EQUAL},
    {"handler_absorbed", time_absorbed_interrupt, EQUAL},
    {"led", time_led, EQUAL},
    {"release", time_release, L2H, .wakes = true},
    {"channel_l2h_64", time_channel, L2H, .route = {.bytes = 64}},
    {"channel_l2h_1k", time_channel, L2H, .route = {.bytes = 1024}},
    {"copy_l2h", time_channel, L2H, .route = {.bytes = 4, .copies = true}},
    {"copy_h2l", time_channel, H2L, .route = {.bytes = 4, .copies = true}},
    {"copy_l2h_64", time_channel, L2H, .route = {.bytes = 64, .copies = true}},
    {"copy_l2h_1k", time_channel, L2H, .route = {.bytes = 1024, .copies = true}},
    {"restart", time_restart, EQUAL, .most_samples = RESTARTS},
    {"priority_change", time_priority_change, EQUAL},
    {"preemption_lock", time_preemption_lock, EQUAL},
    {"switch_lockable", time_lockable_switch, EQUAL},
    {"freertos_yield", time_freertos_yield, EQUAL},
    {"freertos_mutex", time_freertos_free_mutex, EQUAL},
    {"freertos_contended", time_freertos_held_mutex, L2H},
    {"freertos_semaphore", time_freertos_semaphore, L2H},
    {"freertos_queue", time_freertos_queue, L2H},
    {"freertos_notification", time_freertos_notification, L2H},
    {"freertos_interrupt", time_freertos_interrupt, L2H},
#if IN_A_CROWD
    {"crowd_sleepers", time_sleepers, EQUAL, .wakes = true},
    {"crowd_timers", time_crowd_timers, EQUAL, .wakes = true},
#endif
};

#define ROW_COUNT (sizeof rows / sizeof *rows)

static bool is_chosen(const struct row *row)
{
    static const char *volatile names = ROWS; /* so that the code is the same for any choice */
    size_t length = strlen(row->name);
    for (const char *found = names; (found = strstr(found, row->name)); found++)
        if (found[-1] == ' ' && found[length] == ' ')
            return true;
    return false;
}

static void set_priority(unsigned priority)
{
    patina_thread_params_t params = params_of(priority);
    MUST(patina_thread_set_params(patina_thread_self(), &params));
}

static size_t samples_of(const struct row *row)
{
    if (!is_chosen(row))
        return 0;
    size_t wanted = row->wakes ? WAKE_UP_SAMPLES : SAMPLES;
    return row->most_samples && wanted > row->most_samples ? row->most_samples : wanted;
}

/* Lets the console drain, the crowd catch up and the budgets fill. */
static void settle(void) { sleep_for(PATINA_MS(SETTLE_MS + IN_A_CROWD * 100 * SLOWNESS) + BUDGET_PERIOD); }

static void print_work_beside(const struct row *row, const struct shared *shared, uint32_t idle_before)
{
    if (!(UNDER_LOAD + IN_A_CROWD))
        return;
    unsigned long work = __atomic_load_n(&shared->work_done, __ATOMIC_RELAXED);
    unsigned long idle = shared->idle_turns - idle_before;
    patina_io_print("measure/1 beside %s %lu %lu .\n", row->name, work, idle);
}

/* Inlined: in a frame of its own, a stale word can pass for a return address and lengthen the fault reports
 * that `restart` times. */
static inline __attribute__((always_inline)) void run(struct shared *shared, const struct row *row,
                                                      size_t count)
{
    /* Not from the heap: under an MPU its pages would take regions away from the code that is timed. */
    static uint64_t samples[BATCH];
    patina_measure_init(&shared->series, samples, count);
    settle();
    set_priority(row->receiver);
    __atomic_store_n(&shared->work_done, 0, __ATOMIC_RELAXED);
    uint32_t idle_before = shared->idle_turns;
    row->run(&shared->series, row);
    print_work_beside(row, shared, idle_before);
    set_priority(HIGH);
    MUST(patina_measure_print(&shared->series, row->name));
}

int main(void)
{
    struct shared *shared = map_shared();
    unsigned batches = 1;
    for (size_t i = 0; i < ROW_COUNT; i++)
        batches += (samples_of(&rows[i]) + BATCH - 1) / BATCH;
    patina_io_print("measure/1 suite %u " VARIANT " .\n", batches);
    run(shared, &clock_check, KNOWN_LOOPS);

    if (IN_A_CROWD)
        crowd_gather();
    if (UNDER_LOAD) {
        patina_process_t process;
        MUST(patina_process_create(&process, "hog", 0));
        MUST(patina_process_create(&process, "crasher", 0));
        sleep_for(PATINA_MS(50 * SLOWNESS));
    }
    for (size_t i = 0; i < ROW_COUNT; i++)
        for (size_t done = 0, all = samples_of(&rows[i]); done < all; done += BATCH)
            run(shared, &rows[i], all - done < BATCH ? all - done : BATCH);
    return 0;
}
