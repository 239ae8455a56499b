/* The writer of slots. It runs on its callers' threads, and a thread that is in a server finishes its call
 * even if it is killed. So a slot is never left half written. */
#include "banks.h"
#include <handle/handle.h>
#include <handle/neighbours.h>
#include <slotmgr/rollback.h>
#include <slotmgr/slotmgr.h>
#include <string.h>
#include <stubs/procmgr/updates.h>
#include <stubs/procmgr/writing.h>

static const struct slotmgr_plan *const plan = &slotmgr_plan;

int patina_init(void)
{
    int error = 0;
    for (uint32_t domain = 0; !error && domain < plan->domain_count; domain++) {
        if (plan->slots[domain])
            banks_load_built_in(plan->slots[domain]);
        if (plan->sessions[domain])
            error = patina_mutex_create(&plan->sessions[domain]->mutex, 0);
    }
    return error;
}

/* Only updaters can call the functions that ask. */
static struct session *lock_session(void)
{
    struct session *session = plan->sessions[caller_domain()];
    patina_mutex_lock(&session->mutex);
    return session;
}

static int unlock_session(struct session *session, int result)
{
    patina_mutex_unlock(&session->mutex);
    return result;
}

static void end_update(struct session *session)
{
    if (session->slot)
        WRITE_ONCE(session->slot->state->is_taken, false);
    session->slot = NULL;
}

static patina_slot_t status_of(const struct slot_plan *slot)
{
    patina_slot_t status;
    procmgr_slot_status(slot->domain, &status);
    return status;
}

static bool give_up_previous(struct slot *state)
{
    return REPLACE(state->spare_use, SPARE_HAS_PREVIOUS, SPARE_FOR_UPDATES) ||
           READ_ONCE(state->spare_use) == SPARE_FOR_UPDATES;
}

static int begin(struct session *session, const struct slot_plan *slot, uint32_t size)
{
    if (size > slot->room + UPDATE_OVERHEAD)
        return -EFBIG;
    if (session->slot || !REPLACE(slot->state->is_taken, false, true))
        return -EBUSY;
    session->slot = slot;
    session->size = size;
    session->written = 0;
    /* Only its taker can begin a trial, so none begins after this look. */
    if (!status_of(slot).on_trial && give_up_previous(slot->state))
        return 0;
    end_update(session);
    return -EBUSY;
}

int slotmgr_begin(uint32_t slot, uint32_t size)
{
    if (slot >= plan->domain_count || !are_related(plan->allowed, plan->domain_count, caller_domain(), slot))
        return -EPERM;
    struct session *session = lock_session();
    return unlock_session(session, begin(session, plan->slots[slot], size));
}

int slotmgr_write(const void *bytes, size_t length)
{
    struct session *session = lock_session();
    if (!session->slot)
        return unlock_session(session, -EINVAL);
    if (length > session->size - session->written) {
        end_update(session);
        return unlock_session(session, -EFBIG);
    }
    memcpy(session->slot->spare + session->written, bytes, length);
    session->written += length;
    return unlock_session(session, (int)length);
}

static int install(const struct session *session)
{
    const struct slot_plan *slot = session->slot;
    struct expected expected = {plan->signers, plan->system, slot->name, status_of(slot).version};
    struct update_header header;
    int error = session->written == session->size
                    ? update_check(slot->spare, session->size, &expected, &header)
                    : -EBADMSG;
    if (error || (error = procmgr_slot_hold(slot->domain)))
        return error;
    slot->state->spare_bytes = header.image_bytes;
    banks_swap(slot);
    WRITE_ONCE(slot->state->spare_use, SPARE_HAS_PREVIOUS);
    return procmgr_slot_release(slot->domain, header.version, header.flags & UPDATE_HAS_MAIN);
}

int slotmgr_commit(void)
{
    struct session *session = lock_session();
    const struct slot_plan *slot = session->slot;
    int error = slot ? install(session) : -EINVAL;
    end_update(session);
    unlock_session(session, 0);
    return error ? error : procmgr_slot_await(slot->domain);
}

int slotmgr_abort(void)
{
    struct session *session = lock_session();
    end_update(session);
    return unlock_session(session, 0);
}

/* None of its threads is in here. */
void patina_client_ended(patina_component_t client)
{
    struct session *session = plan->sessions[component_domain(client.id)];
    if (session)
        end_update(session);
}

int slotmgr_roll_back(uint32_t slot)
{
    const struct slot_plan *found = slot < plan->domain_count ? plan->slots[slot] : NULL;
    if (!found || !REPLACE(found->state->spare_use, SPARE_HAS_PREVIOUS, SPARE_ROLLS_BACK))
        return -EINVAL;
    banks_swap(found);
    WRITE_ONCE(found->state->spare_use, SPARE_FOR_UPDATES);
    return 0;
}
