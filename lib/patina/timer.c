#include <runtime/runtime.h>
#include <stubs/timermgr.h>

patina_time_t patina_timer_precision(void) { return patina_runtime_plan.timer_precision; }

static patina_time_t next_timer(uint32_t handler)
{
    patina_time_t due;
    return timermgr_next(handler, &due) == 0 ? due : PATINA_FOREVER;
}

static int collect_timer(uint32_t handler, patina_notice_t *notice)
{
    patina_notice_t got;
    int error = timermgr_collect(handler, &got);
    if (!error)
        *notice = got;
    return error;
}

int patina_timer_create(patina_timer_t *timer)
{
    hooks.collect_timer = collect_timer;
    thread_fence();
    hooks.next_timer = next_timer;
    return store_id(&timer->source.id, timermgr_create());
}

int patina_timer_free(patina_timer_t timer) { return timermgr_free(timer.source.id); }
int patina_timer_cancel(patina_timer_t timer) { return timermgr_start_once(timer.source.id, PATINA_FOREVER); }

int patina_timer_start_oneshot(patina_timer_t timer, patina_time_t at)
{
    return timermgr_start_once(timer.source.id, at);
}

int patina_timer_start_periodic(patina_timer_t timer, patina_time_t first, patina_time_t period)
{
    return timermgr_start_periodic(timer.source.id, first, period);
}
