/* Retyping: kernel objects are cut from untyped memory, which no component can map, in the order in
 * which the root domain asks for them. The graph is static, so none is ever given back. */
#include "building.h"
#include <errno.h>
#include <string.h>

/* A frame's registers lie just below it. */
struct whole_frame {
    uint32_t registers[FRAME_REGISTER_COUNT];
    struct frame frame;
};

_Static_assert(sizeof(struct domain) <= DOMAIN_BYTES && sizeof(struct thread) <= THREAD_BYTES &&
                   sizeof(struct whole_frame) <= FRAME_BYTES && sizeof(struct fpu_state) <= FPU_BYTES,
               "the composer plans memory by these sizes");

static uintptr_t bytes_typed;

static void *cut(size_t bytes, size_t alignment)
{
    const struct range *untyped = &kernel_plan.memory.untyped;
    uintptr_t start = (untyped->start + bytes_typed + alignment - 1) & ~(alignment - 1);
    if (start > untyped->end || bytes > untyped->end - start)
        return NULL;
    bytes_typed = start + bytes - untyped->start;
    return memset((void *)start, 0, bytes);
}

static void *cut_object(size_t bytes) { return cut(bytes, sizeof(uint64_t)); }

static bool make_space(struct space *space, uint32_t number, uint32_t flags)
{
    if (flags & DOMAIN_IS_RESIDENT)
        return !(flags & (DOMAIN_HAS_FPU | DOMAIN_DRIVES)) && space_create_resident(space);
    void *root = cut(SPACE_ROOT_BYTES, SPACE_ROOT_BYTES);
    struct frame **spare = cut_object(sizeof(struct frame *));
    if (root && spare)
        *space = space_create(root, number, flags & DOMAIN_DRIVES, spare);
    return root && spare;
}

struct domain *retype_domain(uint32_t number, uint32_t slot_count, uint32_t flags)
{
    struct capability *slots = cut_object(slot_count * sizeof *slots);
    struct domain *domain = cut_object(sizeof *domain);
    if (!slots || !domain || !make_space(&domain->own_space, number, flags))
        return NULL;

    for (uint32_t slot = 0; slot < slot_count; slot++)
        slots[slot] = capability_of(call_nothing, NULL, 0);
    slots[SLOT_CLOCK].call = call_clock;
    slots[SLOT_ABORT].call = call_abort;
#ifdef WITH_UPDATES
    if (flags & DOMAIN_WRITES_CODE)
        slots[SLOT_CODE_SYNC].call = call_code_sync;
#endif

    domain->slots = slots;
    domain->slot_count = slot_count;
    domain->number = number;
    domain->flags = flags;
    domain_set_state(domain, DOMAIN_OPEN);
    if (handlers_adopt(domain))
        slots[SLOT_HANDLERS].call = call_handlers;
    return domain;
}

struct frame *retype_frame(struct thread *thread, struct domain *domain, uintptr_t stack)
{
    struct whole_frame *whole = cut_object(sizeof *whole);
    if (!whole)
        return NULL;
    struct frame *frame = &whole->frame;
    frame->thread = thread;
    frame->domain = domain;
    frame->slots = domain->slots;
    frame->slot_count = domain->slot_count;
    frame->stack = frame->thread_pointer = stack;
    frame->call_path = path_look_up;
    if (thread->home)
        frame->call_path = domain->flags & DOMAIN_IS_RESIDENT ? path_from_resident : path_from_server;
    if (domain->flags & DOMAIN_HAS_FPU) {
        frame->fpu = cut_object(sizeof *frame->fpu);
        if (!frame->fpu)
            return NULL;
    }
    return !is_sealed(domain) || seal_build_frame(frame, !thread->home) ? frame : NULL;
}

struct thread *retype_thread(struct domain *home)
{
    struct thread *thread = cut_object(sizeof *thread + kernel_plan.domain_count * sizeof(struct frame *));
    if (!thread)
        return NULL;
    thread->top = thread->home = retype_frame(thread, home, 0);
    return thread->home ? thread : NULL;
}

int retype_table(struct domain *domain, uintptr_t address)
{
    if (address < USER_START || address >= USER_END)
        return -EINVAL;
    if (space_has_table(domain->own_space, address))
        return 0;
    void *table = cut(SPACE_TABLE_BYTES, SPACE_TABLE_BYTES);
    if (!table)
        return -ENOMEM;
    return space_add_table(domain->own_space, address, table) ? 0 : -EEXIST;
}

bool retype_mapping(struct domain *domain, const struct boot_mapping *mapping)
{
    for (uint32_t offset = 0; offset < mapping->bytes; offset += PAGE_SIZE) {
        uintptr_t address = mapping->address + offset;
        if (retype_table(domain, address) != 0 && HAS_SEALS)
            return false;
        space_map(domain->own_space, address, mapping->physical + offset, mapping->access, false);
    }
    return true;
}

static struct domain *buildable_domain(const struct frame *caller, uint32_t slot)
{
    const struct capability *found = capability_find(caller, slot, call_domain);
    return found && (found->rights & RIGHT_BUILD) ? found->domain : NULL;
}

static int make_domain(const uint32_t *word, const struct frame *caller)
{
    /* The number is also the address space's tag, so it is given out once. */
    static uint32_t highest_number = DOMAIN_ROOT;
    struct capability *slot = capability_find(caller, word[1], call_nothing);
    uint32_t number = word[2], slot_count = word[3];
    if (!slot || number <= highest_number || number >= kernel_plan.domain_count ||
        slot_count < SLOT_FIRST_FREE || slot_count > UINT16_MAX)
        return -EINVAL;

    struct domain *domain = retype_domain(number, slot_count, word[4]);
    if (!domain)
        return -ENOMEM;
    highest_number = number;
    domain->thread_entry = word[5];
    if (HAS_SEALS && seal_attach(domain) && !seal_build(domain))
        return -EINVAL;
    *slot = capability_of(call_domain, domain, RIGHT_BUILD | RIGHT_WINDOW | RIGHT_STOP);
    return 0;
}

static int make_thread(const uint32_t *word, const struct frame *caller)
{
    struct capability *slot = capability_find(caller, word[1], call_nothing);
    struct domain *home = buildable_domain(caller, word[2]);
    if (!slot || !home)
        return -EINVAL;
    struct thread *thread = retype_thread(home);
    if (!thread)
        return -ENOMEM;
    *slot = capability_of(call_thread, thread, 0);
    return 0;
}

static int make_frame(const uint32_t *word, const struct frame *caller)
{
    const struct capability *visitor = capability_find(caller, word[1], call_thread);
    struct domain *domain = buildable_domain(caller, word[2]);
    if (!visitor || !domain || visitor->thread->frames[domain->number])
        return -EINVAL;
    struct frame *frame = retype_frame(visitor->thread, domain, word[3]);
    visitor->thread->frames[domain->number] = frame;
    return frame ? 0 : -ENOMEM;
}

int call_untyped(const struct capability *, uint32_t *word, struct frame *caller)
{
    switch (word[0]) {
    case UNTYPED_DOMAIN:
        return make_domain(word, caller);
    case UNTYPED_THREAD:
        return make_thread(word, caller);
    case UNTYPED_FRAME:
        return make_frame(word, caller);
    case UNTYPED_TABLE: {
        struct domain *domain = buildable_domain(caller, word[1]);
        return domain ? retype_table(domain, word[2]) : -EINVAL;
    }
    default:
        return -EINVAL;
    }
}
