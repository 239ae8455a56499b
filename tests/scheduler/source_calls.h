/* The model's rules for the calls of source.c, and for a device's interrupt. */
#ifndef SOURCE_CALLS_H
#define SOURCE_CALLS_H

#include "lock_calls.h"

static const struct source *real_source(const struct point *source)
{
    return &real_firing_points[source - firing_points].source;
}

static struct point *oldest_firing(const struct point *handler)
{
    struct point *oldest = NULL;
    EACH (source, firing_points) {
        if (source->handler == handler && source->count > 0 &&
            (!oldest || source->firing_order < oldest->firing_order))
            oldest = source;
    }
    return oldest;
}

static void count_firings(struct point *source, uint32_t count)
{
    if (source->handler && source->count == 0) {
        source->firing_order = ++tickets;
        source->first_fired = source->handler->has_timers ? nanoseconds_now() : 0;
    }
    source->count += count;
}

/* Choice: the woken thread takes the handler's only notice along, or comes and asks. */
static void fire(struct point *source, uint32_t count)
{
    struct point *handler = source->handler;
    if (handler && source->count == 0 && anyone_awaits(handler)) {
        struct model_thread *woken = first_woken_from(handler);
        if (status_given_to(woken) > 0) {
            CHECK(!oldest_firing(handler) && real_of(woken)->result[1] == source->tag);
            end_wait(woken, (int)count);
            return;
        }
        end_wait(woken, 0);
    }
    count_firings(source, count);
}

static int model_fire(uint32_t id)
{
    struct point *source = own_point(id, KIND_SIGNAL) ?: own_point(id, KIND_ENDPOINT);
    if (source)
        fire(source, 1);
    return source ? 0 : -EBADF;
}

static int model_fire_peer(uint32_t id)
{
    if (!own_point(id, KIND_ENDPOINT))
        return -EBADF;
    struct point *peer = &firing_points[FIRST_ENDPOINT + (id + 1) % ENDPOINTS];
    if (!peer->holder)
        return 0;
    bool has_woken = wake_one(peer);
    if (peer->handler && has_woken && anyone_awaits(peer->handler)) {
        count_firings(peer, 1);
        drain(peer->handler, 0);
    } else if (peer->handler) {
        fire(peer, 1);
    }
    return 0;
}

static void model_device_interrupt(struct point *device)
{
    if (anyone_awaits(device))
        end_wait(first_woken_from(device), 0);
    else
        fire(device, 1);
}

static struct point *open_device(uint32_t id)
{
    struct point *device = own_point(id, KIND_DEVICE);
    return device && !device->is_closing ? device : NULL;
}

/* Choice: whether unmasking takes a call of its own. */
static int model_device_wait(struct point *device, bool has_unmasked, uint64_t deadline)
{
    if (!device)
        return -EBADF;
    if (device->count > 0) {
        device->count = 0;
        return 0;
    }
    if (!has_unmasked) {
        for (uint32_t line = device->id % DEVICES; line < LINES; line += DEVICES)
            CHECK(kernel.is_unmasked[line]);
    }
    return !has_unmasked && seen.result == SCHED_HAS_UNMASKED ? seen.result : wait_plainly(device, deadline);
}

static int model_bind(struct point *point, uint32_t id, uint32_t holder)
{
    if (point->holder)
        return -EPERM;
    if (point->is_draining)
        return AGAIN;
    *point = (struct point){.real = point->real, .id = id, .holder = holder};
    return 0;
}

/* Choice: a handler may let go of its sources over several calls. */
static int model_unbind(struct point *point, uint32_t id)
{
    if (!point->holder || point->id != id)
        return -EBADF;
    if (handle_kind(id) == KIND_DEVICE && !point->is_closing) {
        point->is_closing = true;
        return AGAIN;
    }
    bool has_shed = false;
    EACH (source, firing_points) {
        if (source->handler == point && (!seen.is_again || !real_source(source)->handler)) {
            source->handler = NULL;
            has_shed = true;
        }
    }
    if (seen.is_again && has_shed)
        return AGAIN;
    point->handler = NULL;
    point->holder = 0;
    wake_all(point, -EIDRM);
    return 0;
}

static struct point *source_with(uint32_t id, uint32_t holder)
{
    return handle_kind(id) != KIND_LOCK && handle_kind(id) != KIND_HANDLER ? held_point(id, holder) : NULL;
}

static struct point *handler_with(uint32_t id, uint32_t holder)
{
    return handle_kind(id) == KIND_HANDLER ? held_point(id, holder) : NULL;
}

/* The caller, but for a handler, which a manager may name whoever holds it. */
static uint32_t holder_of(uint32_t id)
{
    return handle_kind(id) == KIND_HANDLER ? firing_points[FIRST_HANDLER + id % HANDLERS].holder
                                           : kernel.caller;
}

static int model_nudge_handler(const struct point *handler)
{
    if (handler && oldest_firing(handler) && anyone_awaits(handler))
        end_wait(first_woken_from(handler), 0);
    return handler ? 0 : -EBADF;
}

static int model_forward(struct point *handler, struct point *source, uint32_t tag)
{
    if (!handler || !source)
        return -EBADF;
    if (source->handler)
        return -EBUSY;
    uint32_t count = handle_kind(source->id) == KIND_ENDPOINT ? 0 : source->count;
    source->count = 0;
    source->handler = handler;
    source->tag = tag;
    if (count > 0)
        fire(source, count);
    return 0;
}

static int model_stop_forwarding(const struct point *handler, struct point *source)
{
    if (!handler || !source)
        return -EBADF;
    if (source->handler != handler)
        return -ENOENT;
    source->handler = NULL;
    source->count = 0;
    return 0;
}

static int model_collect(struct point *handler, bool has_epoch, bool again, uint64_t due, uint64_t deadline)
{
    if (!handler)
        return again ? -EIDRM : -EBADF;
    if (!again)
        runner->ticket = ++tickets;
    struct point *oldest = oldest_firing(handler);
    if (oldest && runner->evicted_from && again && deadline > 0) {
        model_nudge_handler(handler);
        return -ECANCELED;
    }
    if (oldest && oldest->first_fired <= due) {
        int count = (int)oldest->count;
        CHECK(seen.word == oldest->tag);
        oldest->count = 0;
        return count;
    }
    if (handler->is_draining || !has_epoch)
        return 0;
    if (due <= deadline && has_passed(due))
        return -ETIME;
    if (has_passed(deadline))
        return has_passed(due) && (ticks_from(due) < kernel.alarm || seen.result == -ETIME) ? -ETIME
                                                                                            : -ETIMEDOUT;
    if (runner->evicted_from)
        return -ECANCELED;
    return due <= deadline ? begin_wait(handler, 0, due, -ETIME)
                           : begin_wait(handler, 0, deadline, -ETIMEDOUT);
}

static int model_disturb(struct point *handler)
{
    if (!handler)
        return -EBADF;
    handler->has_timers = true;
    wake_all(handler, 0);
    return 0;
}

#endif
