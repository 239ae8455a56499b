/* Lights the LED, which stands for a heater, while the room is colder than it should be. */
#include "thermostat.h"
#include <gpio.h>
#include <i2c.h>

#define PERIOD PATINA_MS(250)

/* The first byte of the sensor's register 0 is whole degrees. */
static int read_sensor(int8_t *degrees) { return i2c_transfer(SENSOR, &(uint8_t){0}, 1, degrees, 1); }

static void steer(int target)
{
    static int shown_target, shown_degrees, shown_error;
    int8_t degrees = 0;
    int error = read_sensor(&degrees);
    gpio_write(GPIO_LED, !error && degrees < target);
    if (error && error != shown_error)
        patina_io_print("the sensor does not answer (%d), so the heater is off\n", error);
    else if (!error && (shown_error || degrees != shown_degrees || target != shown_target))
        patina_io_print("%d of %d degrees: heater %s\n", degrees, target, gpio_read(GPIO_LED) ? "on" : "off");
    shown_target = target;
    shown_degrees = (int)degrees;
    shown_error = error;
}

int main(void)
{
    patina_endpoint_t targets;
    if (patina_channel_retrieve_recv(&targets, "targets") || gpio_make_output(GPIO_LED, false))
        return 1;
    int target = NIGHT;
    for (patina_time_t due = 0; !SECONDS || due < PATINA_MS(1000) * SECONDS; due += PERIOD) {
        while (patina_channel_recv(&targets, &target, sizeof target) > 0) {
        }
        steer(target);
        patina_thread_sleep_until(due + PERIOD);
    }
    return 0;
}
