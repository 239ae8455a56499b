/* Builds the other components from the plan, and gives away or drops all authority. */
#include "../plan.h"
#include <patina/memory.h>
#include <call/kernel_calls.h>

static const struct constructor_plan *const plan = &constructor_plan;

static void kernel(uint32_t slot, uint32_t operation, uint32_t a, uint32_t b, uint32_t c, uint32_t d,
                   uint32_t e)
{
    require(system_call6(slot, operation, a, b, c, d, e).status == 0);
}

static void make_domain(const struct domain_plan *domain)
{
    kernel(SLOT_UNTYPED, UNTYPED_DOMAIN, domain->slot, domain->number, domain->slot_count, domain->flags,
           domain->thread_entry);
}

/* capmgr has no untyped memory, so every table that it could need exists from the start. */
static void make_window(const struct domain_plan *domain)
{
    kernel(domain->slot, DOMAIN_SET_WINDOW, domain->window_start, domain->window_end, 0, 0, 0);
    for (uintptr_t address = domain->window_start; address < domain->window_end; address += plan->table_span)
        kernel(SLOT_UNTYPED, UNTYPED_TABLE, domain->slot, address, 0, 0, 0);
}

static void map(const struct mapping_plan *mapping)
{
    uintptr_t physical = mapping->physical;
    for (uint32_t run = 0; run < mapping->count; run++) {
        for (uint32_t page = 0; page < mapping->pages; page++, physical += PATINA_PAGE_SIZE) {
            uintptr_t address = mapping->address + run * mapping->stride + page * PATINA_PAGE_SIZE;
            if (page == 0 || address % plan->table_span == 0)
                kernel(SLOT_UNTYPED, UNTYPED_TABLE, mapping->domain, address, 0, 0, 0);
            kernel(mapping->domain, DOMAIN_MAP, address, mapping->memory, physical, mapping->access, 0);
        }
    }
}

static void make_threads(void)
{
    EACH (threads, plan->threads) {
        for (uint32_t i = 0; i < threads->count; i++)
            kernel(SLOT_UNTYPED, UNTYPED_THREAD, threads->first + i, threads->home, 0, 0, 0);
    }
    EACH (visit, plan->visits) {
        for (uint32_t i = 0; i < visit->count; i++)
            kernel(SLOT_UNTYPED, UNTYPED_FRAME, visit->first + i, visit->domain,
                   visit->stack + i * visit->stride, 0, 0);
    }
}

static void drop_authority(void)
{
    for (uint32_t slot = plan->first_object_slot; slot < plan->slot_count; slot++)
        kernel(SLOT_OWN_DOMAIN, DOMAIN_DROP, slot, 0, 0, 0, 0);
    for (uint32_t slot = SLOT_ALARM; slot <= SLOT_OWN_DOMAIN; slot++)
        kernel(SLOT_OWN_DOMAIN, DOMAIN_DROP, slot, 0, 0, 0, 0);
}

void build_system(void)
{
    EACH (domain, plan->domains)
        make_domain(domain);
    EACH (domain, plan->domains)
        make_window(domain);
    EACH (mapping, plan->mappings)
        map(mapping);
    make_threads();

    kernel(plan->scheduler.domain, DOMAIN_SCHEDULES, plan->scheduler.entry, plan->scheduler.stack, 0, 0, 0);
    kernel(plan->fault_handler.domain, DOMAIN_HANDLES, plan->fault_handler.entry, 0, 0, 0, 0);
    EACH (grant, plan->grants)
        kernel(grant->domain, DOMAIN_GRANT, grant->slot, grant->source, grant->kind, grant->first,
               grant->second);
    EACH (interrupt, plan->edge_interrupts)
        kernel(SLOT_INTERRUPTS, INTERRUPT_SET_EDGE, *interrupt, 0, 0, 0, 0);

    drop_authority();
}
