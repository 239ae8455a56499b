/* Blockpoints that fire, and those of event handlers, which collect the firings. See sources.h. */
#include "scheduler.h"
#include <sched/sources.h>

static const uint8_t manager_of_kind[BLOCKPOINT_KINDS] = {
    [KIND_SIGNAL] = DOMAIN_EVTMGR, [KIND_ENDPOINT] = DOMAIN_CHANMGR, [KIND_PROCESS] = DOMAIN_PROCMGR,
    [KIND_DEVICE] = DOMAIN_CAPMGR, [KIND_HANDLER] = DOMAIN_EVTMGR,
};

ALWAYS_INLINE struct source *as_source(const struct blockpoint *blockpoint)
{
    return &CONTAINER_OF(blockpoint, struct firing_point, blockpoint)->source;
}

ALWAYS_INLINE struct handler *as_handler(const struct blockpoint *blockpoint)
{
    return &CONTAINER_OF(blockpoint, struct firing_point, blockpoint)->handler;
}

ALWAYS_INLINE bool caller_manages(uint32_t id)
{
    return handle_kind(id) < BLOCKPOINT_KINDS && manager_of_kind[handle_kind(id)] == caller_domain();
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

static struct blockpoint *find_source(uint32_t id, uint32_t holder)
{
    uint32_t kind = handle_kind(id);
    return kind >= KIND_SIGNAL && kind <= KIND_DEVICE && holder ? blockpoint_find(id, holder) : NULL;
}

/* Unbinding a handler clears its id, and so frees all its sources at once. */
ALWAYS_INLINE struct blockpoint *handler_of(const struct blockpoint *source)
{
    struct blockpoint *handler = as_source(source)->handler;
    return handler && handler->handle.id == as_source(source)->handler_id ? handler : NULL;
}

static void forget_firings(struct blockpoint *source)
{
    struct blockpoint *handler = handler_of(source);
    if (handler && as_source(source)->count > 0)
        list_remove(&as_handler(handler)->fired, &as_source(source)->link);
    as_source(source)->count = 0;
}

ALWAYS_INLINE void wake_collector(struct blockpoint *handler)
{
    struct link *waiter = queue_first(&handler->waiters);
    if (waiter)
        wait_end(thread_of(waiter), 0, handler->epoch);
}

FAST_INLINE void record_firings(struct blockpoint *source, uint32_t count)
{
    struct blockpoint *handler = handler_of(source);
    if (!handler || as_source(source)->count > 0) {
        as_source(source)->count += as_source(source)->count < INT32_MAX ? count : 0;
        return;
    }
    /* A waiter that runs next takes the notice along. Any other asks for it when it runs, since by
     * then the source may have fired again, or have been removed. */
    if (handler->waiters.top > scheduler.ready.top && !as_handler(handler)->fired) {
        wait_end(thread_of(queue_first(&handler->waiters)), (int)count, as_source(source)->tag);
        return;
    }
    as_source(source)->count = count;
    as_source(source)->first_fired = as_handler(handler)->has_timers ? read_clock() : 0;
    list_append(&as_handler(handler)->fired, &as_source(source)->link);
    wake_collector(handler);
}

FAST_INLINE void fire_endpoint(struct blockpoint *end)
{
    wake_one(end);
    if (as_source(end)->handler)
        record_firings(end, 1);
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
    record_firings(source, 1);
    return 0;
}

/* A channel's two ends differ in the lowest bit of their index. */
FLATTEN int sched_fire_peer(uint32_t id)
{
    if (UNLIKELY(!find_of_kind(id, KIND_ENDPOINT, caller_domain())) &&
        (handle_kind(id) != KIND_ENDPOINT || !caller_manages(id)))
        return -EBADF;
    struct blockpoint *peer = handle_at(&sched_plan.blockpoints[KIND_ENDPOINT], id ^ 1);
    if (LIKELY(peer->handle.owner))
        fire_endpoint(peer);
    return 0;
}

static void set_mask(const struct blockpoint *device, enum interrupt_operation operation)
{
    system_call4(SLOT_INTERRUPTS, operation, as_source(device)->interrupt, 0, 0);
}

/* The kernel has masked it. */
FLATTEN void device_interrupt(uint32_t interrupt)
{
    struct blockpoint *device =
        handle_at(&sched_plan.blockpoints[KIND_DEVICE], sched_plan.interrupt_devices[interrupt]);
    struct link *waiter = queue_first(&device->waiters);
    if (UNLIKELY(!device->handle.owner))
        return;
    if (LIKELY(waiter))
        wait_end(thread_of(waiter), 0, 0);
    else
        record_firings(device, 1);
}

int sched_device_unmask(uint32_t id)
{
    const struct blockpoint *device = find_of_kind(id, KIND_DEVICE, caller_domain());
    if (!device)
        return -EBADF;
    if (!as_source(device)->interrupt)
        return -EINVAL;
    set_mask(device, INTERRUPT_UNMASK);
    return 0;
}

int sched_device_wait(uint32_t id, uint64_t deadline)
{
    struct blockpoint *device = find_of_kind(id, KIND_DEVICE, caller_domain());
    if (device && as_source(device)->count > 0) {
        forget_firings(device);
        return 0;
    }
    int error = sched_device_unmask(id);
    return error ? error : wait_unless_cancelled(device, deadline);
}

void source_bind(uint32_t id, uint32_t holder)
{
    struct blockpoint *blockpoint = blockpoint_at(id);
    blockpoint->handle = (struct handle){.id = id, .owner = holder};
    *as_source(blockpoint) = (struct source){0};
    if (handle_kind(id) == KIND_DEVICE)
        as_source(blockpoint)->interrupt =
            sched_plan.device_interrupts[id & sched_plan.blockpoints[KIND_DEVICE].mask];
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

int sched_unbind(uint32_t id)
{
    struct blockpoint *blockpoint = find_managed(id);
    if (!blockpoint)
        return -EBADF;
    if (handle_kind(id) != KIND_HANDLER)
        forget_firings(blockpoint);
    if (handle_kind(id) == KIND_DEVICE && as_source(blockpoint)->interrupt)
        set_mask(blockpoint, INTERRUPT_MASK);
    blockpoint->handle = (struct handle){0};
    wake_all(blockpoint, -EIDRM);
    return 0;
}

int sched_forward(uint32_t handler_id, uint32_t id, uint32_t client, uint32_t tag)
{
    struct blockpoint *handler = find_of_kind(handler_id, KIND_HANDLER, caller_domain());
    struct blockpoint *source = find_source(id, client);
    if (!handler || !source)
        return -EBADF;
    if (handler_of(source))
        return -EBUSY;
    /* Whether a channel's end is ready is for its holder to see, in the ring. */
    uint32_t count = handle_kind(id) == KIND_ENDPOINT ? 0 : as_source(source)->count;
    as_source(source)->count = 0;
    as_source(source)->handler = handler;
    as_source(source)->handler_id = handler_id;
    as_source(source)->tag = tag;
    if (count > 0 || as_source(source)->stays_ready)
        record_firings(source, count > 0 ? count : 1);
    return 0;
}

int sched_stop_forwarding(uint32_t handler_id, uint32_t id, uint32_t client)
{
    const struct blockpoint *handler = find_of_kind(handler_id, KIND_HANDLER, caller_domain());
    struct blockpoint *source = find_source(id, client);
    if (!handler || !source)
        return -EBADF;
    if (handler_of(source) != handler)
        return -ENOENT;
    forget_firings(source);
    as_source(source)->handler = NULL;
    return 0;
}

FLATTEN int sched_collect(uint32_t id, uint32_t epoch, uint64_t due, uint64_t deadline, uint32_t *tag)
{
    struct thread *self = scheduler.current;
    struct blockpoint *handler = find_of_kind(id, KIND_HANDLER, caller_domain());
    bool again = epoch & SCHED_WAITS_AGAIN;
    if (UNLIKELY(!handler))
        return again ? -EIDRM : -EBADF;
    if (!again)
        self->ticket = ++scheduler.tickets;

    if (as_handler(handler)->fired) {
        if (UNLIKELY(self->evicted_from) && again && deadline > 0) {
            wake_collector(handler); /* It was woken for a notice that it will never act on. */
            return -ECANCELED;
        }
        struct source *oldest = CONTAINER_OF(as_handler(handler)->fired, struct source, link);
        if (oldest->first_fired <= due) {
            uint32_t count = oldest->count;
            *tag = oldest->tag;
            oldest->count = 0;
            list_remove(&as_handler(handler)->fired, &oldest->link);
            return (int)count;
        }
    }
    if (UNLIKELY(help_to_drain(handler) || (epoch & ~SCHED_WAITS_AGAIN) != handler->epoch)) {
        *tag = handler->epoch;
        return 0;
    }
    if (has_passed(due))
        return -ETIME;
    if (deadline != TIME_NEVER && (deadline <= scheduler.now || (due == TIME_NEVER && has_passed(deadline))))
        return -ETIMEDOUT;
    if (UNLIKELY(self->evicted_from))
        return -ECANCELED;
    return due <= deadline ? wait_begin(handler, due, -ETIME) : wait_begin(handler, deadline, -ETIMEDOUT);
}

int sched_disturb(uint32_t id)
{
    struct blockpoint *handler = find_of_kind(id, KIND_HANDLER, DOMAIN_EVTMGR);
    if (!handler)
        return -EBADF;
    as_handler(handler)->has_timers = true;
    wake_all(handler, 0);
    return 0;
}
