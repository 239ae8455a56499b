#include <package.h>

static int crash(void *unused __attribute__((unused)))
{
    patina_thread_sleep_until(patina_time_current() + PATINA_MS(100));
    __builtin_trap();
}

__attribute__((constructor)) static void arm(void)
{
    patina_thread_create(&(patina_thread_t){0}, crash, NULL,
                         &(patina_thread_params_t){.priority = PACKAGE_PRIORITY});
}
