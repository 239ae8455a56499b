/* The calls for blockpoints that fire, and for those of event handlers, which collect the firings. */
#include "firing.h"
#include <sched/sources.h>

#define SOURCES_AT_A_TIME 8

ALWAYS_INLINE bool caller_manages(uint32_t id)
{
    return handle_kind(id) < BLOCKPOINT_KINDS &&
           sched_plan.manager_of_kind[handle_kind(id)] == caller_domain();
}

static struct blockpoint *find_managed(uint32_t id)
{
    struct blockpoint *blockpoint = blockpoint_at(id);
    return caller_manages(id) && blockpoint->handle.id == id && blockpoint->handle.owner ? blockpoint : NULL;
}

FAST_INLINE struct blockpoint *find_of_kind(uint32_t id, enum handle_kind kind, uint32_t holder)
{
    return handle_find(&sched_plan.blockpoints[kind], id, holder);
}

static struct source *find_source(uint32_t id, uint32_t holder)
{
    uint32_t kind = handle_kind(id);
    const struct blockpoint *found =
        kind >= KIND_SIGNAL && kind <= KIND_DEVICE && holder ? blockpoint_find(id, holder) : NULL;
    return found ? as_source(found) : NULL;
}

static struct blockpoint *find_handler(uint32_t id, uint32_t holder)
{
    return caller_manages(id) && holder ? find_of_kind(id, KIND_HANDLER, holder) : NULL;
}

/* It keeps its firings. */
static OUT_OF_LINE void leave_handler(struct source *source)
{
    struct handler *handler = as_handler(source->handler);
    list_remove(source->count > 0 ? &handler->fired : &handler->quiet, &source->link);
    source->handler = NULL;
}

FLATTEN int sched_fire(uint32_t id)
{
    struct blockpoint *source = find_of_kind(id, KIND_SIGNAL, caller_domain());
    if (UNLIKELY(!source)) {
        source = handle_kind(id) == KIND_PROCESS ? find_managed(id)
                                                 : find_of_kind(id, KIND_ENDPOINT, caller_domain());
        if (!source)
            return -EBADF;
        as_source(source)->stays_ready = handle_kind(id) == KIND_PROCESS;
    }
    record_firings(as_source(source), 1);
    return 0;
}

/* A channel's two ends differ in the lowest bit of their index. */
FLATTEN int sched_fire_peer(uint32_t id)
{
    if (UNLIKELY(!find_of_kind(id, KIND_ENDPOINT, caller_domain())) &&
        (handle_kind(id) != KIND_ENDPOINT || !caller_manages(id)))
        return -EBADF;
    struct blockpoint *peer = handle_at(&sched_plan.blockpoints[KIND_ENDPOINT], id ^ 1);
    if (UNLIKELY(!peer->handle.owner))
        return 0;
    bool has_woken = wake_one(peer);
    if (!as_source(peer)->handler)
        return 0;
    if (UNLIKELY(has_woken) && has_waiters(as_source(peer)->handler)) {
        /* A second wake-up would make this step too long. The handler's waiters come and ask instead. */
        note_firings(as_source(peer), 1);
        drain(as_source(peer)->handler, 0);
    } else {
        record_firings(as_source(peer), 1);
    }
    return 0;
}

static void set_mask(const struct blockpoint *device, enum interrupt_operation operation)
{
    system_call4(SLOT_INTERRUPTS, operation, as_source(device)->interrupt, 0, 0);
}

static int check_device(const struct blockpoint *device)
{
    return !device || as_source(device)->is_closing ? -EBADF : as_source(device)->interrupt ? 0 : -EINVAL;
}

int sched_device_unmask(uint32_t id)
{
    const struct blockpoint *device = find_of_kind(id, KIND_DEVICE, caller_domain());
    int error = check_device(device);
    if (!error)
        set_mask(device, INTERRUPT_UNMASK);
    return error;
}

int sched_device_wait(uint32_t id, uint32_t has_unmasked, uint64_t deadline)
{
    struct blockpoint *device = find_of_kind(id, KIND_DEVICE, caller_domain());
    int result = check_device(device);
    if (result)
        return result;
    if (as_source(device)->count > 0) {
        forget_firings(as_source(device));
        return 0;
    }
    /* Either way, a waiter that was alone until now loses its appointment. */
    if (!HAS_SLOW_CODE || !has_unmasked) {
        set_mask(device, INTERRUPT_UNMASK);
        if (HAS_SLOW_CODE)
            return SCHED_HAS_UNMASKED;
    } else if (has_waiters(device)) {
        cancel_appointment(first_waiter(device));
    }
    result = wait_plainly(device, deadline);
    if (can_be_appointed(scheduler.current))
        appoint(scheduler.current, as_source(device)->interrupt);
    return result;
}

int sched_bind(uint32_t id, uint32_t holder)
{
    struct blockpoint *blockpoint = blockpoint_at(id);
    if (!caller_manages(id) || blockpoint->handle.owner || holder == 0 || holder >= sched_plan.domain_count)
        return -EPERM;
    if (help_to_drain(blockpoint))
        return call_again();
    source_bind(id, holder);
    return 0;
}

/* True once it has none. */
static bool shed_some_sources(struct handler *handler)
{
    for (int left = SOURCES_AT_A_TIME; left > 0 && (handler->fired || handler->quiet); left--)
        leave_handler(CONTAINER_OF(handler->fired ? handler->fired : handler->quiet, struct source, link));
    return !handler->fired && !handler->quiet;
}

int sched_unbind(uint32_t id)
{
    struct blockpoint *blockpoint = find_managed(id);
    if (!blockpoint)
        return -EBADF;
    if (handle_kind(id) == KIND_DEVICE && !as_source(blockpoint)->is_closing) {
        as_source(blockpoint)->is_closing = true;
        set_mask(blockpoint, INTERRUPT_MASK);
        return call_again();
    }
    if (handle_kind(id) == KIND_HANDLER) {
        struct handler *handler = as_handler(blockpoint);
        bool had_sources = handler->fired || handler->quiet;
        if (!shed_some_sources(handler) || (had_sources && has_waiters(blockpoint)))
            return call_again();
    } else if (as_source(blockpoint)->handler) {
        leave_handler(as_source(blockpoint));
    }
    blockpoint->handle = (struct handle){0};
    if (has_waiters(blockpoint))
        end_step();
    wake_all(blockpoint, -EIDRM);
    return 0;
}

int sched_forward(uint32_t handler_id, uint32_t id, uint32_t client, uint32_t tag)
{
    struct blockpoint *handler = find_handler(handler_id, client);
    struct source *source = find_source(id, client);
    if (!handler || !source)
        return -EBADF;
    if (source->handler)
        return -EBUSY;
    /* Whether a channel's end is ready is for its holder to see, in the ring. */
    uint32_t count = handle_kind(id) == KIND_ENDPOINT ? 0 : source->count;
    source->count = 0;
    source->handler = handler;
    source->tag = tag;
    list_append(&as_handler(handler)->quiet, &source->link);
    if (count > 0 || source->stays_ready)
        record_firings(source, count > 0 ? count : 1);
    return 0;
}

int sched_stop_forwarding(uint32_t handler_id, uint32_t id, uint32_t client)
{
    const struct blockpoint *handler = find_handler(handler_id, client);
    struct source *source = find_source(id, client);
    if (!handler || !source)
        return -EBADF;
    if (source->handler != handler)
        return -ENOENT;
    leave_handler(source);
    source->count = 0;
    return 0;
}

/* A waiter was woken for a notice that it will never act on. */
static OUT_OF_LINE void pass_wake_up_on(struct blockpoint *handler)
{
    if (as_handler(handler)->fired && has_waiters(handler))
        wait_end_rarely(first_waiter(handler), 0, handler->epoch);
}

int sched_handler_nudge(uint32_t id)
{
    struct blockpoint *handler = find_of_kind(id, KIND_HANDLER, caller_domain());
    if (handler)
        pass_wake_up_on(handler);
    return handler ? 0 : -EBADF;
}

FLATTEN int sched_collect(uint32_t id, uint32_t epoch, uint64_t due, uint64_t deadline, uint32_t *tag)
{
    struct thread *self = scheduler.current;
    struct blockpoint *handler = find_of_kind(id, KIND_HANDLER, caller_domain());
    bool again = epoch & SCHED_WAITS_AGAIN;
    if (UNLIKELY(!handler))
        return again ? -EIDRM : -EBADF;
    if (!again)
        take_ticket();

    if (as_handler(handler)->fired) {
        if (UNLIKELY(self->evicted_from) && again && deadline > 0) {
            pass_wake_up_on(handler);
            return -ECANCELED;
        }
        struct source *oldest = CONTAINER_OF(as_handler(handler)->fired, struct source, link);
        if (oldest->first_fired <= due) {
            uint32_t count = oldest->count;
            *tag = oldest->tag;
            forget_firings(oldest);
            return (int)count;
        }
    }
    if (UNLIKELY(help_to_drain(handler) || (epoch & ~SCHED_WAITS_AGAIN) != handler->epoch)) {
        *tag = handler->epoch;
        return 0;
    }
    bool timer_is_first = due <= deadline;
    ticks_t end = ticks_of(timer_is_first ? due : deadline);
    if (has_passed(end))
        return timer_is_first || has_passed(ticks_of(due)) ? -ETIME : -ETIMEDOUT;
    if (UNLIKELY(self->evicted_from))
        return -ECANCELED;
    rank_note_wait(self, timer_is_first ? due : deadline);
    return wait_begin(
        (struct wait){handler, .deadline = end, .late_status = timer_is_first ? -ETIME : -ETIMEDOUT});
}

int sched_disturb(uint32_t id)
{
    struct blockpoint *handler = handle_at(&sched_plan.blockpoints[KIND_HANDLER], id);
    if (handler->handle.id != id || !handler->handle.owner)
        return -EBADF;
    as_handler(handler)->has_timers = true;
    wake_all(handler, 0);
    return 0;
}
