/* The pins that the board labels `led` and `led1`. The driver has no thread, and takes no lock. */
#include "../gpio/stm32_ports.h"
#include <leds.h>
#include <package.h>
#include <patina.h>

#if !defined(PACKAGE_PIN_LED) || !defined(PACKAGE_PIN_LED1)
#error "the package leds needs a board whose `labels` have led and led1"
#endif

static const unsigned pins[LED_COUNT] = {PACKAGE_PIN_LED, PACKAGE_PIN_LED1};
static volatile struct port *ports;

int patina_init(void)
{
    patina_device_t device;
    int error = patina_device_open(&device, PACKAGE_DEVICE);
    if (error)
        return error;
    ports = device.registers;
    for (unsigned led = 0; led < LED_COUNT; led++) {
        port_write(ports, pins[led], false);
        port_set_mode(ports, pins[led], MODE_OUTPUT);
    }
    return 0;
}

int leds_set(unsigned led, bool on)
{
    if (led >= LED_COUNT)
        return -EINVAL;
    port_write(ports, pins[led], on);
    return 0;
}

int leds_get(unsigned led) { return led < LED_COUNT ? port_read(ports, pins[led]) : -EINVAL; }
