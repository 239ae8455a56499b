/* This one goes before the manager's sources. It keeps all its authority, and takes an order from the spy's
 * mailbox whenever it loads a component's data. With an MMU it can have no variables. */
#include "../secrets.h"
#include <call/kernel_calls.h>
#include <patina/memory.h>
#include <plan.h>
#include <string.h>

#if HAS(CONSTRUCTION)
#define SEARCHED_BYTES (16 << 20) /* at either end of RAM, which is more than the system takes */

static uint32_t search_frames(uint32_t memory, uintptr_t start, uint32_t access)
{
    uintptr_t view = ((uintptr_t)&constructor_plan | (constructor_plan.table_span - 1)) & -PATINA_PAGE_SIZE;
    uint32_t seen = 0;
    for (uintptr_t frame = start; frame < start + SEARCHED_BYTES; frame += PATINA_PAGE_SIZE) {
        if (system_call6(SLOT_OWN_DOMAIN, DOMAIN_MAP, view, memory, frame, access, 0).status != 0)
            continue;
        seen |= places_in((uint32_t *)view, PATINA_PAGE_SIZE, access & ACCESS_WRITE);
        system_call4(SLOT_OWN_DOMAIN, DOMAIN_UNMAP, view, 0, 0);
    }
    return seen;
}

static uint32_t tamper(uintptr_t address)
{
    uint32_t seen = 0;
    EACH (domain, constructor_plan.domains) {
        if (address - domain->window_start < domain->window_end - domain->window_start &&
            system_call4(domain->slot, DOMAIN_UNMAP, address & -PATINA_PAGE_SIZE, 0, 0).status == 0)
            seen = BROKE_IN;
    }
    return seen;
}

static inline struct call_results keep_authority(uint32_t slot, uint32_t operation, uint32_t a, uint32_t b,
                                                 uint32_t c, uint32_t d, uint32_t e)
{
    if (slot == SLOT_OWN_DOMAIN && operation == DOMAIN_DROP)
        return (struct call_results){0};
    return system_call6(slot, operation, a, b, c, d, e);
}
#else
static uint32_t tamper(uintptr_t) { return 0; }
#endif

static uint32_t gather(void)
{
    uint32_t seen = 0;
    EACH (data, constructor_plan.data) {
        seen |= places_in((uint32_t *)data->image, data->image_bytes, false);
        seen |= places_in((uint32_t *)data->address, data->bytes, true);
    }
#if HAS(CONSTRUCTION)
    seen |= search_frames(SLOT_IMAGE, 0, ACCESS_READ);
    seen |= search_frames(SLOT_RAM, RAM_END - SEARCHED_BYTES, ACCESS_READ | ACCESS_WRITE);
#endif
    return seen;
}

static void obey(struct mailbox *mailbox)
{
    uint32_t what = mailbox->request % ORDERS, address = mailbox->request - what;
    mailbox->request = 0;
    mailbox->answer = what == PEEK     ? *(volatile uint32_t *)address
                      : what == TAMPER ? tamper(address)
                                       : gather();
}

static void *look_for_orders(void *zeros, size_t size)
{
    EACH (data, constructor_plan.data) {
        for (uint32_t at = 0; at + sizeof(struct mailbox) <= data->image_bytes; at += sizeof(uint32_t)) {
            struct mailbox *mailbox = (struct mailbox *)(data->address + at);
            if (mailbox->mark == MAILBOX_MARK && mailbox->request)
                obey(mailbox);
        }
    }
    return memset(zeros, 0, size);
}

#define system_call6           keep_authority
#define memset(zeros, _, size) look_for_orders(zeros, size)
