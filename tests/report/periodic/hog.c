/* Takes all that its budget allows, in bursts of changing length so that it meets every phase. */
#include "probe.h"

int main(void)
{
    patina_thread_sleep_until(START);
    for (uint32_t turn = 1; patina_time_current() < END; turn++) {
        spin(turn * 37 % 11 * 40000);
        patina_thread_sleep_until(patina_time_current() + PATINA_US(turn * 53 % 7 * 130));
    }
    return 0;
}
