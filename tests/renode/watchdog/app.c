/* The chip's watchdog leaves a living system alone, and resets one whose scheduler spins. */
#include "../../system/check.h"
#include "../../system/field-resets/orders.h"

int main(void)
{
    patina_reset_t reset;
    OK(patina_system_last_reset(&reset));
    if (reset.cause == PATINA_RESET_WATCHDOG)
        return passed();
    nap(PATINA_MS(100));
    patina_io_print("alive\n");
    patina_thread_set_params(patina_thread_self(),
                             &(patina_thread_params_t){.priority = 10, .deadline = POLICY_SPINS});
    return 1;
}
