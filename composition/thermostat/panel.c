/* Each press of the button changes between night and day. */
#include "thermostat.h"
#include <gpio.h>

#define BOUNCE PATINA_MS(20)

int main(void)
{
    patina_endpoint_t targets;
    if (patina_channel_retrieve_send(&targets, "targets"))
        return 1;
    for (int target = NIGHT; gpio_wait_until(GPIO_BUTTON, GPIO_RISING, PATINA_FOREVER) == 0;) {
        patina_thread_sleep_until(patina_time_current() + BOUNCE);
        if (gpio_read(GPIO_BUTTON) != 1)
            continue;
        target = target == NIGHT ? DAY : NIGHT;
        patina_channel_send(&targets, &target, sizeof target);
    }
    return 1;
}
