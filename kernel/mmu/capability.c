/* Capability tables: finding a capability, and deriving one for another domain. */
#include "building.h"
#include <errno.h>

_Static_assert(sizeof(struct capability) == CAPABILITY_BYTES, "entry.S indexes tables by a shift");

struct capability capability_of(kernel_call *call, void *object, uint32_t word)
{
    return (struct capability){.domain = object, .rights = word, .call = call, .path = path_call};
}

struct capability *capability_find(const struct frame *caller, uint32_t slot, kernel_call *type)
{
    if (slot >= caller->slot_count)
        return NULL;
    struct capability *found = &caller->slots[slot];
    return found->path == path_call && found->call == type ? found : NULL;
}

static bool is_buildable_domain(const struct capability *source)
{
    return source->path == path_call && source->call == call_domain && (source->rights & RIGHT_BUILD);
}

/* The token is the client's number: not even the root domain can make one client pass for another.
 * The ordinary paths leave the access of a resident client in place, so it may call only its like. */
static bool derive_invocation(struct capability *made, const struct domain *client, uintptr_t entry,
                              void (*path)(void), void (*path_if_resident)(void))
{
    if (!is_buildable_domain(made) || (client->flags & ~made->domain->flags & DOMAIN_IS_RESIDENT))
        return false;
    made->token = client->number;
    made->entry = entry;
    made->path = made->domain->flags & DOMAIN_IS_RESIDENT ? path_if_resident : path;
    if (made->domain == scheduler.domain) {
        made->scheduler = &scheduler;
        made->path = path_scheduler;
    } else if (is_sealed(made->domain)) {
        return seal_guard_invocation(made);
    }
    return true;
}

/* Turns a copy of the source into something that allows no more than the source does. */
static bool derive(struct capability *made, const struct domain *to, enum grant grant, uint32_t first,
                   uint32_t second)
{
    kernel_call *type = made->path == path_call ? made->call : NULL;
    switch (grant) {
    case GRANT_COPY:
        return true;
    case GRANT_RIGHTS:
        made->rights &= first;
        return type == call_domain;
    case GRANT_RANGE:
        if (type != call_memory || first < made->start || first > second || second > made->end)
            return false;
        made->start = first;
        made->end = second;
        return true;
    case GRANT_DISPATCH:
        made->path = path_dispatch;
        return type == call_thread && to == scheduler.domain;
    case GRANT_INVOKE:
        return derive_invocation(made, to, first, path_invoke, path_resident);
    case GRANT_WIDE:
        return derive_invocation(made, to, first, path_invoke_wide, path_resident_wide);
    case GRANT_PAST_GATE:
        return derive_invocation(made, to, first, path_invoke_past_gate, path_resident_past_gate);
    }
    return false;
}

/* `word` is (source slot, enum grant, two words for it). */
int capability_grant(struct domain *to, uint32_t slot, const struct frame *caller, const uint32_t *word)
{
    if (slot >= to->slot_count || word[0] >= caller->slot_count)
        return -EINVAL;
    struct capability made = caller->slots[word[0]];
    if (!derive(&made, to, (enum grant)word[1], word[2], word[3]))
        return -EINVAL;
    to->slots[slot] = made;
    return 0;
}
