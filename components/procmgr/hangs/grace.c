/* Servers' grace. The sentry keeps a list of the threads that have to leave a server, and looks at them when
 * a stopwatch rings. None rings while its thread is preempted, so the sentry leaves more urgent work alone.
 */
#include "hangs.h"

#define LONGEST_STEP PATINA_MS(1000) /* A stopwatch wraps round after four. */
/* For a server that the thread is not in, but may go on to. */
#define SHORTEST_STEP_OUTSIDE PATINA_US(100)
#define LONGEST_CHAIN         8

static struct lingerer *lingerers;

static uint64_t least_of(uint64_t a, uint64_t b) { return a < b ? a : b; }

void grace_cover_keeper(const struct process *process, bool is_covered)
{
    WRITE_ONCE(hang_of(process)->tells_servers, is_covered);
    if (is_covered && plan_of(process)->servers.count > 0)
        grace_begin(process);
}

static bool has_to_leave(uint32_t thread, uint32_t client)
{
    const struct process *process = process_at(client);
    if (thread == plan_of(process)->keeper && READ_ONCE(hang_of(process)->tells_servers))
        return plan_of(process)->servers.count > 0;
    if (!is_in(thread, client))
        return false;
    return READ_ONCE(process->phase) == PHASE_ENDING ||
           (sched_stopwatch_read(thread, &(uint32_t){0}) & STOPWATCH_IS_KILLED);
}

void grace_enrol(struct process *client)
{
    struct numbers threads = plan_of(client)->threads;
    for (uint32_t i = 0; i < threads.count; i++) {
        struct lingerer *lingerer = procmgr_hangs_plan.lingerers[threads.each[i]];
        if (!lingerer || !has_to_leave(lingerer->thread, domain_of(client)))
            continue;
        if (!lingerer->client) {
            lingerer->next = lingerers;
            lingerers = lingerer;
            lingerer->id = 0;
        }
        /* Clients have higher numbers than their servers. */
        if (domain_of(client) > lingerer->client || !has_to_leave(lingerer->thread, lingerer->client))
            lingerer->client = (uint16_t)domain_of(client);
    }
}

/* For a thread that waits for a mutex or a preemption lock. A longer chain counts as one that waits. */
static struct hindrance find_hindrance(uint32_t thread)
{
    struct hindrance found = {.kind = OWNER_WAITS};
    int owner = sched_awaited_owner(thread, &found.wait);
    for (int left = LONGEST_CHAIN; owner >= 0 && left > 0; left--) {
        found.owner = (uint16_t)owner;
        if (sched_stopwatch_read(found.owner, &found.owner_ran) & STOPWATCH_CAN_RUN) {
            found.kind = OWNER_CAN_RUN;
            break;
        }
        owner = sched_awaited_owner(found.owner, &(uint32_t){0});
    }
    return found;
}

/* Of a wait that has gone on for `span`. It counts while the owner runs or waits too, and not while that is
 * preempted. */
static uint64_t time_hindered(struct hindrance before, struct hindrance after, uint64_t span)
{
    if (before.kind == OWNER_WAITS && after.kind == OWNER_WAITS)
        return span;
    if (before.kind == OWNER_CAN_RUN && after.owner == before.owner)
        return least_of(after.owner_ran - before.owner_ran, span);
    return 0;
}

/* Of the wait that the last look saw, and that is over. It counts if it timed out, or a thread that tried
 * again and again would never leave. Nothing tells when one ended that got the mutex. */
static uint64_t time_hindered_in_vain(const struct lingerer *lingerer)
{
    struct hindrance before = lingerer->hindrance, after = before;
    uint32_t expiry;
    if (sched_wait_expiry(lingerer->thread, before.wait, &expiry) != 1)
        return 0;
    bool can_run = sched_stopwatch_read(after.owner, &after.owner_ran) & STOPWATCH_CAN_RUN;
    after.kind = can_run ? OWNER_CAN_RUN : OWNER_WAITS;
    int32_t span = (int32_t)(expiry - (uint32_t)lingerer->seen_at);
    return span > 0 ? time_hindered(before, after, (uint64_t)span) : 0;
}

/* Since the last look. */
static uint64_t take_time_used(struct lingerer *lingerer, uint64_t now)
{
    uint32_t ran, id = fault_register(slot_of_thread(lingerer->thread), 0, REGISTER_THREAD);
    bool waits = sched_stopwatch_read(lingerer->thread, &ran) & STOPWATCH_AWAITS_LOCK;
    struct hindrance before = lingerer->hindrance;
    struct hindrance after = waits ? find_hindrance(lingerer->thread) : (struct hindrance){0};
    uint64_t used = ran - lingerer->ran;
    if (waits && after.wait == before.wait)
        used += time_hindered(before, after, now - lingerer->seen_at);
    else if (before.kind != NO_HINDRANCE)
        used += time_hindered_in_vain(lingerer);
    if (id != lingerer->id) {
        used = 0;
        for (uint32_t i = 0; i < lingerer->stays.count; i++)
            lingerer->stays.each[i].spent = 0;
    }
    lingerer->id = id;
    lingerer->ran = ran;
    lingerer->seen_at = now;
    lingerer->hindrance = after;
    return used;
}

static void end_by_overstay(struct process *server, uint32_t thread)
{
    lock(&process_lock);
    enum ending ending = end_by_hang(server);
    if (ending != ENDING_NOT_OURS)
        hang_of(server)->hung_thread = (uint16_t)thread;
    unlock(&process_lock);
    sched_cancel_waits(domain_of(server));
    if (ending == ENDING_OF_SYSTEM)
        system_finish();
}

static int mark_visit(const struct lingerer *lingerer, uint32_t server)
{
    if (server >= lingerer->client || READ_ONCE(process_at(server)->phase) == PHASE_ENDING)
        return VISIT_NONE;
    return system_call4(slot_of_thread(lingerer->thread), FAULT_MARK_VISIT, server, 0, 0).status;
}

/* How long the thread may go on before the next look. */
struct leave {
    uint64_t to_run, to_wait;
};

/* The time goes to the innermost server that the thread has been in throughout, so that one which calls a
 * hung server is not blamed for it. */
static struct leave judge(struct lingerer *lingerer, uint64_t used)
{
    struct leave leave = {LONGEST_STEP, 0};
    for (uint32_t i = 0; i < lingerer->stays.count; i++) {
        struct stay *stay = &lingerer->stays.each[i];
        int visit = mark_visit(lingerer, stay->server);
        stay->spent = visit == VISIT_SAME ? stay->spent + used : 0;
        used = visit == VISIT_SAME ? 0 : used;
        if (stay->spent >= stay->grace) {
            end_by_overstay(process_at(stay->server), lingerer->thread);
            stay->spent = 0;
            continue;
        }
        uint64_t left = least_of(stay->grace - stay->spent, LONGEST_STEP);
        if (visit == VISIT_NONE && left < SHORTEST_STEP_OUTSIDE)
            left = SHORTEST_STEP_OUTSIDE;
        leave.to_run = least_of(leave.to_run, left);
        if (visit != VISIT_NONE && !leave.to_wait)
            leave.to_wait = left;
    }
    return leave;
}

/* Gives the time of the next look, unless a stopwatch rings before. */
static uint64_t look_at(struct lingerer *lingerer, uint64_t now)
{
    struct leave leave = judge(lingerer, take_time_used(lingerer, now));
    /* One that waits is seen before it goes on, while the scheduler still knows how its wait ended. */
    bool waits = lingerer->hindrance.kind != NO_HINDRANCE;
    sched_stopwatch_set(lingerer->thread, waits ? 0 : (uint32_t)leave.to_run, lingerer->client);
    if (leave.to_wait && lingerer->hindrance.kind == OWNER_CAN_RUN)
        sched_stopwatch_set(lingerer->hindrance.owner, (uint32_t)leave.to_wait, lingerer->client);
    return leave.to_wait && lingerer->hindrance.kind == OWNER_WAITS ? now + leave.to_wait : PATINA_FOREVER;
}

struct next_review grace_review(uint64_t now)
{
    struct next_review next = {PATINA_FOREVER, 0};
    for (struct lingerer **link = &lingerers; *link;) {
        struct lingerer *lingerer = *link;
        if (!has_to_leave(lingerer->thread, lingerer->client)) {
            lingerer->client = 0;
            *link = lingerer->next;
            continue;
        }
        uint64_t time = look_at(lingerer, now);
        if (time < next.time)
            next = (struct next_review){time, lingerer->client};
        link = &lingerer->next;
    }
    return next;
}
