/* How a sealed domain's runs and threads begin and end. Once it is closed, it can only start afresh. */
#include "seal.h"
#include <errno.h>

bool seal_attach(struct domain *domain)
{
    for (uint32_t i = 0; i < kernel_sealed_plan.count; i++) {
        if (kernel_sealed_plan.plans[i].domain == domain->number) {
            domain->seal = &kernel_sealed_plan.seals[i];
            domain->seal->plan = &kernel_sealed_plan.plans[i];
            domain_set_state(domain, DOMAIN_GATED);
        }
    }
    return domain->seal;
}

static void disarm(struct frame *frame, bool is_home)
{
    if (is_home) {
        frame_forget_stack(frame);
        frame->thread->home_pc = 0;
    }
    frame_prepare(frame, DISARMED_ADDRESS);
    frame->held_pc = 0;
}

bool seal_adopt(struct frame *frame, bool is_home)
{
    struct seal *seal = frame->domain->seal;
    const struct seal_plan *plan = seal->plan;
    uint32_t place = is_home ? seal->homes_made : plan->home_count + seal->visits_made;
    if (place >= (is_home ? plan->home_count : plan->frame_count))
        return false;
    *(is_home ? &seal->homes_made : &seal->visits_made) += 1;
    plan->frames[place] = frame;
    disarm(frame, is_home);
    return true;
}

static int sweep(struct seal *seal)
{
    if (seal->unswept > 0 && seal->plan->frames[--seal->unswept])
        disarm(seal->plan->frames[seal->unswept], seal->unswept < seal->plan->home_count);
    return seal->unswept > 0 ? -EAGAIN : 0;
}

int seal_set_state(struct domain *domain, uint32_t state)
{
    struct seal *seal = domain->seal;
    bool is_closed = domain->state == DOMAIN_CLOSED;
    if (state == DOMAIN_SWEEP)
        return is_closed ? sweep(seal) : 0;
    if (state > DOMAIN_CLOSED || (state == DOMAIN_OPEN && !seal->is_ready) ||
        (state == DOMAIN_GATED && is_closed && seal->unswept > 0))
        return -EPERM;
    seal->is_ready &= state != DOMAIN_CLOSED;
    domain_set_state(domain, (enum domain_state)state);
    return 0;
}

/* The component puts its data back from here, so this must be the only thread in it. */
int call_sealed_init(const struct capability *capability, uint32_t *, struct frame *caller)
{
    struct domain *domain = capability->domain;
    struct seal *seal = domain->seal;
    struct frame *frame = caller->thread->frames[domain->number];
    if (!frame || frame->caller || domain->state != DOMAIN_GATED || seal->unswept > 0)
        return -EPERM;
    seal->unswept = seal->plan->frame_count;
    seal->has_main_stack = false;
    frame->caller = caller;
    frame->token = caller->domain->number;
    frame_prepare(frame, seal->plan->code.start + TABLE_INIT * TABLE_BRANCH_BYTES);
    frame_restore(frame);
}

static int give_stack(struct frame *home, uintptr_t pointer, uintptr_t bottom)
{
    if (!pointer || !frame_set_stack(home, pointer, bottom)) {
        disarm(home, true);
        return pointer ? -EINVAL : 0;
    }
    home->thread->home_pc = 0;
    frame_prepare(home, DISARMED_ADDRESS);
    home->held_pc = MAY_START;
    return 0;
}

int call_seal(const struct capability *, uint32_t *word, struct frame *caller)
{
    struct seal *seal = caller->domain->seal;
    const struct seal_plan *plan = seal->plan;
    switch (word[0]) {
    case SEAL_READY:
        seal->is_ready = true;
        return 0;
    case SEAL_SET_STACK:
        if (word[1] >= seal->homes_made || plan->frames[word[1]] == caller)
            return -EINVAL;
        return give_stack(plan->frames[word[1]], word[2], word[3]);
    case SEAL_SET_PAGE:
        if (word[1] % PAGE_SIZE != 0 || !within(plan->pages, word[1]))
            return -EINVAL;
        seal_set_page(caller->domain, word[1], word[2] ? ACCESS_READ | ACCESS_WRITE : 0);
        /* A plain return would leave the page in an MPU's regions. */
        frame_registers(caller)[0] = 0;
        frame_restore(caller);
    default:
        return -EINVAL;
    }
}

/* The scheduler chooses which thread is main, once in each run. All other stacks come from the component.
 * Neither this nor the next fails for what the component has left undone: that would be a fault of the
 * scheduler's. */
int seal_set_stack(struct thread *thread, uintptr_t bottom)
{
    struct seal *seal = thread->home->domain->seal;
    if (!bottom && seal->is_ready && !seal->has_main_stack) {
        seal->has_main_stack = true;
        give_stack(thread->home, seal->plan->main_stack, 0);
    }
    return 0;
}

int seal_start(struct thread *thread, uint32_t id)
{
    struct frame *home = thread->home;
    if (thread->top != home)
        return -EINVAL;
    thread_start(thread, id);
    if (home->held_pc != MAY_START)
        home->pc = DISARMED_ADDRESS;
    home->held_pc = 0;
    return 0;
}
