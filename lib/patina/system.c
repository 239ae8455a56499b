/* In a system that has no watchdogs, or cannot reboot. lib/extensions/ replaces the weak functions. */
#include <runtime/runtime.h>

WEAK int patina_watchdog_feed(void) { return -EPERM; }
WEAK int patina_runtime_reboot(void) { return -EPERM; }

int patina_system_reboot(void)
{
    CALL_HOOK(flush_line);
    return patina_runtime_reboot();
}

WEAK int patina_system_last_reset(patina_reset_t *reset)
{
    if (!reset)
        return -EINVAL;
    *reset = (patina_reset_t){.cause = PATINA_RESET_POWER_ON};
    return 0;
}
