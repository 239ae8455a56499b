/* Inside procmgr's part in updates. docs/architecture.md has the steps of one. */
#ifndef PROCMGR_SLOTS_H
#define PROCMGR_SLOTS_H

#include "../extensions.h"
#include "plan.h"

/* Null unless the domain is a slot. */
static inline struct slot *slot_at(uint32_t domain)
{
    return domain < procmgr_plan.domain_count ? procmgr_updates_plan.by_domain[domain] : NULL;
}

#endif
