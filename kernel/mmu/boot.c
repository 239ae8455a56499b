/* Starts the root domain, with the authority to build everything else. */
#include "building.h"

static struct capability memory_capability(struct range range)
{
    return capability_of(call_memory, (void *)range.start, range.end);
}

static void give_all_authority(struct domain *root)
{
    struct capability *slots = root->slots;
    slots[SLOT_ALARM].path = path_alarm;
    slots[SLOT_INTERRUPTS].call = call_interrupts;
    slots[SLOT_IDLE].path = path_idle;
    slots[SLOT_PREEMPTION_POINT].path = path_preemption_point;
    slots[SLOT_FAULT].call = call_fault;
    slots[SLOT_POWER].call = call_power;
    slots[SLOT_DMA_SYNC].call = call_dma_sync;
    slots[SLOT_UNTYPED].call = call_untyped;
    slots[SLOT_IMAGE] = memory_capability(kernel_plan.memory.image);
    slots[SLOT_RAM] = memory_capability(kernel_plan.memory.ram);
    slots[SLOT_DEVICES] = memory_capability(kernel_plan.memory.devices);
    slots[SLOT_OWN_DOMAIN] = capability_of(call_domain, root, RIGHT_BUILD);
}

_Noreturn void kernel_main(void);

void kernel_main(void)
{
    devices_set_up();
    soc_init_memory();
    mmu_map_kernel_device(kernel_plan.console);
    cpu_init();
    devices_start();

    const struct memory_plan *plan = &kernel_plan.memory;
    struct domain *root = retype_domain(DOMAIN_ROOT, plan->root_slot_count, DOMAIN_IS_VITAL);
    root->thread_entry = plan->root_entry;
    give_all_authority(root);
    /* The composer has made sure that untyped memory suffices. */
    for (size_t i = 0; i < sizeof plan->root_mappings / sizeof *plan->root_mappings; i++)
        retype_mapping(root, &plan->root_mappings[i]);

    /* Every interrupt is masked at the controller until there is a scheduler to ask for one. */
    struct thread *first = retype_thread(root);
    frame_set_stack(first->home, plan->root_stack, 0);
    thread_start(first, 0);
    frame_restore(first->home);
}
