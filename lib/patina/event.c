/* Event handlers and signals. A handler's notices come from two places, which a waiter merges by time:
 * timermgr has its timers, and its blockpoint has the firings of all other sources. */
#include "handler.h"
#include <stubs/evtmgr.h>
#include <stubs/sched.h>

static void nudge_handlers(void)
{
    for (uint32_t place = 0; place <= patina_runtime_plan.handler_mask; place++) {
        if (patina_runtime_handlers[place].id)
            sched_handler_nudge(patina_runtime_handlers[place].id);
    }
}

int patina_event_create(patina_event_t *handler)
{
    hooks.nudge_handlers = nudge_handlers;
    int id = evtmgr_handler_create();
    if (id > 0)
        *handler_record((uint32_t)id) = (struct handler_record){.id = (uint32_t)id};
    return store_id(&handler->id, id);
}

int patina_event_delete(patina_event_t handler)
{
    int error = evtmgr_handler_delete(handler.id);
    if (!error)
        CALL_HOOK(endpoints_left, 0, handler.id);
    return error;
}

int patina_event_add(patina_event_t handler, patina_source_t source, uint32_t tag)
{
    if (handle_kind(source.id) == KIND_TIMER && hooks.next_timer)
        WRITE_ONCE(handler_record(handler.id)->has_timers, true); /* before timermgr disturbs the waiters */
    int error = evtmgr_add(handler.id, source.id, tag);
    if (!error && handle_kind(source.id) == KIND_ENDPOINT)
        CALL_HOOK(endpoint_joined, source.id, handler.id);
    return error;
}

int patina_event_remove(patina_event_t handler, patina_source_t source)
{
    int error = evtmgr_remove(handler.id, source.id);
    if (!error && handle_kind(source.id) == KIND_ENDPOINT)
        CALL_HOOK(endpoints_left, source.id, handler.id);
    return error;
}

int patina_event_wait_until(patina_event_t handler, patina_notice_t *notice, patina_time_t deadline)
{
    struct handler_record *record = handler_record(handler.id);
    for (uint32_t flags = 0;; flags = SCHED_WAITS_AGAIN) {
        /* The checkpoint comes first: a timer that starts after it advances the epoch. */
        uint32_t epoch = READ_ONCE(record->epoch), word;
        thread_fence();
        uint64_t due = READ_ONCE(record->has_timers) ? hooks.next_timer(handler.id) : PATINA_FOREVER;

        int result = sched_collect(handler.id, epoch | flags, due, deadline, &word);
        if (LIKELY(result > 0)) {
            *notice = (patina_notice_t){.tag = word, .count = (uint32_t)result};
            return 0;
        }
        if (result == 0)
            WRITE_ONCE(record->epoch, word & ~SCHED_MORE_WAITERS);
        else if (result != -ETIME)
            return result;
        else if (hooks.collect_timer(handler.id, notice) == 0)
            return 0;
    }
}

int patina_event_wait(patina_event_t handler, patina_notice_t *notice)
{
    return patina_event_wait_until(handler, notice, PATINA_FOREVER);
}

int patina_event_poll(patina_event_t handler, patina_notice_t *notice)
{
    int error = patina_event_wait_until(handler, notice, 0);
    return error == -ETIMEDOUT ? -EAGAIN : error;
}

int patina_signal_create(patina_signal_t *signal)
{
    return store_id(&signal->source.id, evtmgr_signal_create());
}
int patina_signal_destroy(patina_signal_t signal) { return evtmgr_signal_destroy(signal.source.id); }

int patina_signal_trigger(patina_signal_t signal)
{
    return handle_kind(signal.source.id) == KIND_SIGNAL ? sched_fire(signal.source.id) : -EBADF;
}
