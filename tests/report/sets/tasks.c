/* Runs this component's tasks of each set in turn, and notes their worst responses. */
#include "episodes.h"
#include "store.h"

static const struct set *set;

static void hold(uint32_t mutex, uint32_t time)
{
#ifdef WITH_PREEMPTION_LOCK
    if (mutex % 3 == 0) {
        patina_preemption_disable();
        spin(time);
        patina_preemption_enable();
        return;
    }
#endif
    store_hold(mutex, time);
}

static void wait_for_holders(uint32_t first_mutex)
{
    for (uint32_t mutex = first_mutex; mutex < MUTEXES; mutex++)
        store_hold(mutex, 0);
}

static void do_job(const struct task *task)
{
    for (uint32_t i = 0; i < task->holds; i++)
        hold(task->mutex, task->hold);
    for (uint32_t i = 0; i < task->pieces; i++) {
        if (task->uses_fpu)
            spin_in_fpu(task->spin / task->pieces);
        else
            spin(task->spin / task->pieces);
        if (task->holds)
            wait_for_holders(i == 0 ? 0 : MUTEXES - BUDGETED_MUTEXES);
    }
}

#ifdef WITH_TIMERS
static _Thread_local patina_event_t handler;
static _Thread_local patina_timer_t timer;

static void make_timer(void)
{
    must(patina_event_create(&handler));
    must(patina_timer_create(&timer));
    must(patina_event_add(handler, timer.source, 0));
}

static void await_timer(patina_time_t due)
{
    must(patina_timer_start_oneshot(timer, due));
    must(patina_event_wait(handler, &(patina_notice_t){0}));
}

static void free_timer(void)
{
    must(patina_timer_free(timer));
    must(patina_event_delete(handler));
}
#else
static void make_timer(void) {}
static void await_timer(patina_time_t due) { patina_thread_sleep_until(due); }
static void free_timer(void) {}
#endif

static patina_time_t end_of_set(void) { return episodes[set->first_episode + set->episode_count - 1].end; }

/* Gives its worst response. */
static int run_task(void *argument)
{
    const struct task *task = argument;
    patina_time_t worst = 0;
    make_timer();
    for (uint32_t i = 0; i < set->episode_count; i++) {
        const struct episode *episode = &episodes[set->first_episode + i];
        for (patina_time_t due = episode->start + task->offsets[i]; due < episode->end; due += task->period) {
            if (task->uses_timer)
                await_timer(due);
            else
                patina_thread_sleep_until(due);
            do_job(task);
            patina_time_t response = patina_time_current() - due;
            worst = response > worst ? response : worst;
        }
    }
    patina_thread_sleep_until(end_of_set() + QUIET);
    free_timer();
    return (int)worst;
}

int main(void)
{
    uint32_t *results = map_results();
    for (set = sets; set < sets + set_count; set++) {
        patina_thread_t threads[MOST_TASKS] = {0};
        for (uint32_t i = 0; i < set->task_count; i++)
            threads[i] = spawn(run_task, &set->tasks[i], set->tasks[i].params);
        if (patina_time_current() + QUIET > episodes[set->first_episode].start)
            abort();
        for (uint32_t i = 0; i < set->task_count; i++) {
            int worst;
            must(patina_thread_join(threads[i], &worst));
            results[set->tasks[i].number] = (uint32_t)worst;
        }
    }
    return 0;
}
