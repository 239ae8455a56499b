#include <runtime/runtime.h>
#include <stubs/evtmgr.h>
#include <stubs/sched.h>

int patina_event_create(patina_event_t *handler) { return store_id(&handler->id, evtmgr_handler_create()); }

int patina_event_delete(patina_event_t handler)
{
    int error = evtmgr_handler_delete(handler.id);
    if (!error)
        CALL_HOOK(endpoints_left, 0, handler.id);
    return error;
}

int patina_event_add(patina_event_t handler, patina_source_t source, uint32_t tag)
{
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
    patina_notice_t got;
    int error = evtmgr_wait(handler.id, deadline, &got);
    if (!error)
        *notice = got;
    return error;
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
