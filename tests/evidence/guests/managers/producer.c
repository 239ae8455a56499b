/* Sends in bursts, so that each end has to wait for the other. */
#include "timeline.h"

int main(void)
{
    patina_endpoint_t end;
    OK(patina_channel_retrieve_send(&end, "stream"));
    for (uint32_t number = 0; number < 4 * STEPS; number++) {
        OK(patina_thread_sleep_until(START + number / 4 * STEP));
        OK(patina_channel_send_until(&end, &number, sizeof number, AFTER_ALL));
    }
    return 0;
}
