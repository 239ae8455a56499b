#include <gpio.h>
#include <stdio.h>

int main(void)
{
    patina_time_t next = patina_time_current();
    int error = gpio_make_output(GPIO_LED, false);
    for (unsigned step = 0; !error && step < 2 * BLINKS; step++) {
        bool on = step % 2 == 0;
        error = gpio_write(GPIO_LED, on);
        printf("pin %d %s\n", GPIO_LED, on ? "on" : "off");
        next += PATINA_MS(500);
        patina_thread_sleep_until(next);
    }
    return error ? 1 : 0;
}
