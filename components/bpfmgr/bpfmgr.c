/* The translator. What it makes runs as the kernel, so it is sealed against the managers. It works on its
 * callers' threads, and a thread that is in a server finishes its call even if it is killed. */
#include "plan.h"
#include <bpfmgr/bpfmgr.h>
#include <call/kernel_calls.h>
#include <handle/handle.h>
#include <kernel/handlers.h>
#include <string.h>

static const struct bpfmgr_plan *const plan = &bpfmgr_plan;
static patina_mutex_t mutex;
static uint32_t is_at_work;
static struct bpf_workspace workspace;

int patina_init(void) { return patina_mutex_create(&mutex, 0); }

/* A program must not change between its check and its translation, even if the scheduler lies about a mutex.
 */
static void enter(void)
{
    patina_mutex_lock(&mutex);
    require(REPLACE(is_at_work, false, true));
}

static int leave(int result)
{
    __atomic_store_n(&is_at_work, false, __ATOMIC_RELEASE);
    patina_mutex_unlock(&mutex);
    return result;
}

static const struct device_plan *own_device(uint32_t id)
{
    uint32_t index = id & plan->index_mask;
    return index < plan->device_count && plan->devices[index].owner == caller_domain() ? &plan->devices[index]
                                                                                       : NULL;
}

static const struct handler_plan *own_handler(uint32_t id)
{
    const struct device_plan *device = own_device(id);
    return device ? device->handler : NULL;
}

static void kernel(const struct handler_plan *handler, enum handler_operation operation,
                   const uint32_t word[5])
{
    uint32_t first = handler->index << HANDLER_INDEX_SHIFT | operation;
    require(system_call6(SLOT_HANDLERS, first, word[0], word[1], word[2], word[3], word[4]).status == 0);
}

int bpfmgr_write(uint32_t device, uint32_t offset, const void *bytes, size_t length)
{
    const struct handler_plan *handler = own_handler(device);
    if (!handler)
        return -EPERM;
    size_t room = sizeof handler->attachment->next_program;
    if (offset >= room)
        return 0;
    length = length < room - offset ? length : room - offset;
    enter();
    if (offset == 0)
        handler->attachment->sender = own_thread_id();
    if (handler->attachment->sender != own_thread_id())
        return leave(-EBUSY);
    memcpy((char *)handler->attachment->next_program + offset, bytes, length);
    return leave((int)length);
}

/* Gives the owner's address of the new state. */
static uintptr_t install(const struct device_plan *device, const struct device_plan *other,
                         uint32_t code_bytes)
{
    const struct handler_plan *handler = device->handler;
    struct attachment *attachment = handler->attachment;
    for (uint32_t offset = 0; offset < code_bytes; offset += HANDLER_WRITE_BYTES) {
        const uint32_t *code = &plan->code[offset / sizeof *code];
        kernel(handler, HANDLER_WRITE, (uint32_t[5]){offset, code[0], code[1], code[2], code[3]});
    }
    attachment->other = other;
    attachment->uses_second_state ^= true;
    uint32_t state = attachment->uses_second_state * PATINA_HANDLER_STATE_SIZE;
    kernel(handler, HANDLER_ATTACH,
           (uint32_t[5]){device->registers, handler->kernels_states + state, other ? other->registers : 0});
    return handler->owners_states + state;
}

int bpfmgr_attach(uint32_t device, uint32_t other, uint32_t size, struct bpfmgr_verdict *verdict)
{
    const struct device_plan *first = own_device(device), *second = other ? own_device(other) : NULL;
    if (!first || !first->handler || (other && !second))
        return -EPERM;
    const struct handler_plan *handler = first->handler;
    struct bpf_terms terms = {first->bytes, PATINA_HANDLER_STATE_SIZE, second ? second->bytes : 0,
                              handler->most_cost};
    struct bpf_outcome outcome = {0};
    enter();
    if (size > 0 && handler->attachment->sender != own_thread_id())
        return leave(-EBUSY);
    int error = bpf_translate(handler->attachment->next_program, size, &terms, (uint16_t *)plan->code,
                              handler->room, &workspace, &outcome);
    *verdict = (struct bpfmgr_verdict){error, .cost = outcome.cost, .refused_at = outcome.refused_at};
    _Static_assert(sizeof verdict->reason == sizeof outcome.reason, "it is passed on whole");
    memcpy(verdict->reason, outcome.reason, sizeof verdict->reason);
    if (!error)
        verdict->state = install(first, second, outcome.code_bytes);
    return leave(0);
}

static void detach(const struct handler_plan *handler)
{
    kernel(handler, HANDLER_DETACH, (uint32_t[5]){0});
    handler->attachment->other = NULL;
}

int bpfmgr_detach(uint32_t device)
{
    const struct handler_plan *handler = own_handler(device);
    if (!handler)
        return -EPERM;
    enter();
    detach(handler);
    return leave(0);
}

int bpfmgr_closing(uint32_t device)
{
    const struct device_plan *closed = own_device(device);
    if (!closed)
        return -EPERM;
    enter();
    for (const struct device_plan *each = plan->devices; each < plan->devices + plan->device_count; each++) {
        if (each->handler && (each == closed || each->handler->attachment->other == closed))
            detach(each->handler);
    }
    return leave(0);
}

/* None of its threads is in here, and no other's touches its handlers. */
void patina_client_ended(patina_component_t client)
{
    for (const struct device_plan *each = plan->devices; each < plan->devices + plan->device_count; each++) {
        if (each->handler && each->owner == component_domain(client.id))
            detach(each->handler);
    }
}
