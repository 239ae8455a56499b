#include <runtime/runtime.h>
#include <stubs/timermgr.h>

patina_time_t patina_timer_precision(void) { return patina_runtime_plan.timer_precision; }

int patina_timer_create(patina_timer_t *timer) { return store_id(&timer->source.id, timermgr_create()); }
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
