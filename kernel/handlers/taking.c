/* An interrupt on a line that has a handler. */
#include "handler.h"

uint64_t handler_stack[HANDLER_STACK_BYTES / sizeof(uint64_t)];
uint64_t handlers_due = UINT64_MAX;
bool handler_was_refused;

/* It stands on the alarm's line while any line rests. Every interrupt is too soon for it. */
static struct handler waker = {.next_run = UINT64_MAX};

uint64_t handlers_cap_alarm(uint64_t ticks) { return ticks < handlers_due ? ticks : handlers_due; }

static void set_due(uint64_t ticks)
{
    handlers_due = ticks;
    handlers_by_line[alarm_line()] = ticks == UINT64_MAX ? NULL : &waker;
    alarm_arm(scheduler.alarm);
}

static void end_rest(struct handler *handler)
{
    for (uint32_t line = handler->plan->first_line; line; line = kernel_plan.lines[line].next) {
        if (kernel_handlers_plan.is_resting[line])
            interrupt_unmask(line);
        kernel_handlers_plan.is_resting[line] = false;
    }
    handler->is_resting = false;
}

/* The scheduler's alarm comes again, and goes the ordinary way. That way has no room to set the timer. */
static enum handler_taking stand_aside(uint32_t line)
{
    uint64_t rung = scheduler.alarm;
    alarm_arm(UINT64_MAX);
    scheduler.alarm = rung;
    handlers_by_line[line] = NULL;
    interrupt_repeat(line);
    return HANDLER_IS_PUT_OFF;
}

bool handlers_keep_timer(void)
{
    if (LIKELY(handlers_due == UINT64_MAX))
        return false;
    handlers_by_line[alarm_line()] = &waker;
    return true;
}

/* One at a time. If another is due, or the scheduler's time is, the alarm rings again at once. */
static enum handler_taking wake(uint32_t line, uint64_t now)
{
    if (now < handlers_due && now >= scheduler.alarm)
        return stand_aside(line);
    struct handler *woken = NULL, *first = kernel_handlers_plan.handlers;
    uint64_t due = UINT64_MAX;
    for (struct handler *each = first; each < first + kernel_handlers_plan.count; each++) {
        if (!each->is_resting)
            continue;
        if (!woken && each->next_run <= now)
            woken = each;
        else if (each->next_run < due)
            due = each->next_run;
    }
    if (woken)
        end_rest(woken);
    interrupt_forget(line);
    set_due(due);
    return HANDLER_IS_PUT_OFF;
}

static OUT_OF_LINE enum handler_taking take_too_soon(struct handler *handler, uint32_t line, uint64_t now)
{
    if (handler == &waker)
        return wake(line, now);
    if (handler->was_refused)
        return NOT_TAKEN;
    interrupt_mask(line);
    interrupt_put_off();
    handler->is_resting = kernel_handlers_plan.is_resting[line] = true;
    if (handler->next_run < handlers_due)
        set_due(handler->next_run);
    return HANDLER_IS_PUT_OFF;
}

/* The interrupt comes again, and goes the ordinary way. Going on from here would keep others off too long. */
static OUT_OF_LINE void pass_on(struct handler *handler, uint32_t line)
{
    if (handler_was_refused) {
        handler_was_refused = false;
        handler->was_refused = true;
        handler->next_run = UINT64_MAX;
    } else {
        handlers_by_line[line] = NULL;
    }
    interrupt_repeat(line);
}

HOT FLATTEN enum handler_taking handler_take(struct handler *handler, uint32_t line)
{
    uint64_t now = timer_ticks();
    if (UNLIKELY(now < handler->next_run))
        return take_too_soon(handler, line, now);
    interrupt_forget(line);
    int result = handler_run(&handler->call);
    handler->next_run = now + handler->interval;
    if (UNLIKELY(result))
        pass_on(handler, line);
    return HANDLER_HAS_RUN;
}
