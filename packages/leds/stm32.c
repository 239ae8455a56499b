/* The pins that the board labels `led` and `led1`. The driver has no thread, and takes no lock. */
#include <leds.h>
#include <package.h>
#include <patina.h>

#if !defined(PACKAGE_PIN_LED) || !defined(PACKAGE_PIN_LED1)
#error "the package leds needs a board whose `labels` have led and led1"
#elif PACKAGE_PIN_LED >= PACKAGE_PIN_COUNT || PACKAGE_PIN_LED1 >= PACKAGE_PIN_COUNT
#error "the board's label led or led1 is beyond the chip's last pin"
#endif

static const unsigned pins[LED_COUNT] = {PACKAGE_PIN_LED, PACKAGE_PIN_LED1};
static struct {
    uint32_t modes, settings[3], levels, driven, set_and_reset, unused[249];
} volatile *ports;

int patina_init(void)
{
    patina_device_t device;
    int error = patina_device_open(&device, PACKAGE_DEVICE);
    if (error)
        return error;
    ports = device.registers;
    for (unsigned led = 0; led < LED_COUNT; led++) {
        unsigned port = pins[led] / 16, shift = pins[led] % 16 * 2;
        leds_set(led, false);
        ports[port].modes = (ports[port].modes & ~(3u << shift)) | 1u << shift; /* an output */
    }
    return 0;
}

int leds_set(unsigned led, bool on)
{
    if (led >= LED_COUNT)
        return -EINVAL;
    ports[pins[led] / 16].set_and_reset = (on ? 1u : 1u << 16) << pins[led] % 16;
    return 0;
}

int leds_get(unsigned led)
{
    return led < LED_COUNT ? (int)(ports[pins[led] / 16].levels >> pins[led] % 16 & 1) : -EINVAL;
}
