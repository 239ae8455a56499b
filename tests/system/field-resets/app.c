#include "../check.h"
#include "orders.h"

static void become(unsigned priority, patina_time_t deadline)
{
    patina_thread_params_t params = {.priority = priority, .deadline = deadline};
    OK(patina_thread_set_params(patina_thread_self(), &params));
}

int main(void)
{
    static const patina_reset_t expected[] = {
        {PATINA_RESET_POWER_ON, 0, ""},
        {PATINA_RESET_PANIC, 1, "sched"},
        {PATINA_RESET_FAULT, 2, "vital"},
        {PATINA_RESET_FAULT, 3, "spinner"},
        {PATINA_RESET_REQUESTED, 4, "a-name-that-has-31-characters-1"},
        {PATINA_RESET_WATCHDOG, 5, ""},
    };
    patina_reset_t reset;
    EQUAL(patina_system_last_reset(NULL), -EINVAL);
    OK(patina_system_last_reset(&reset));
    CHECK(reset.reboots < sizeof expected / sizeof *expected);
    EQUAL(reset.cause, expected[reset.reboots].cause);
    CHECK(strcmp(reset.component, expected[reset.reboots].component) == 0);

    if (reset.reboots == 0) {
        EQUAL(patina_system_reboot(), -EPERM);
        /* Neither an idle system nor a busy one is dead. */
        nap(PATINA_MS(5));
        become(63, 0);
        spin_until(in(PATINA_MS(3)));
        become(10, POLICY_TRAPS);
    } else if (reset.reboots == 1) {
        reap(launch("vital", 0));
    } else if (reset.reboots == 2) {
        reap(launch("spinner", 0));
    } else if (reset.reboots == 3) {
        reap(launch("crasher", 0));
        reap(launch("a-name-that-has-31-characters-1", 0));
    } else if (reset.reboots == 4 && !HAS_MMU) {
        become(10, POLICY_SPINS);
    } else {
        return passed();
    }
    return 1;
}
