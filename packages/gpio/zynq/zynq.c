/* The Zynq's controller. Each pin has a detector of edges to itself. */
#include "../controller.h"
#include "registers.h"
#include <package.h>

struct place {
    unsigned bank;
    uint32_t bit;
};

static const unsigned first_pin[BANK_COUNT] = {0, 32, 54, 86};
static patina_device_t device;

static struct place place_of(unsigned pin)
{
    unsigned bank = BANK_COUNT - 1;
    while (pin < first_pin[bank])
        bank--;
    return (struct place){bank, 1u << (pin - first_pin[bank])};
}

static void set_bits(uint32_t offset, uint32_t bits, bool on)
{
    uint32_t others = register_read(&device, offset) & ~bits;
    register_write(&device, offset, on ? others | bits : others);
}

int controller_start(void)
{
    int error = patina_device_open(&device, PACKAGE_DEVICE);
    for (unsigned bank = 0; !error && bank < BANK_COUNT; bank++)
        register_write(&device, INTERRUPT_DISABLE(bank), UINT32_MAX);
    return error ? error : gpio_serve(&device);
}

/* A pin of another device is not connected to this one at all. */
bool controller_has(unsigned pin __attribute__((unused))) { return true; }
unsigned controller_line(unsigned pin) { return pin; }

bool controller_read(unsigned pin)
{
    struct place place = place_of(pin);
    return register_read(&device, LEVELS(place.bank)) & place.bit;
}

void controller_write(unsigned pin, bool level)
{
    struct place place = place_of(pin);
    unsigned half = place.bit > UINT16_MAX;
    uint32_t bit = place.bit >> (half * 16);
    register_write(&device, MASKED_DATA(place.bank, half), ~bit << 16 | (level ? bit : 0));
}

void controller_drive(unsigned pin, bool level)
{
    struct place place = place_of(pin);
    set_bits(DIRECTION(place.bank), place.bit, true);
    controller_write(pin, level);
    set_bits(OUTPUT_ENABLE(place.bank), place.bit, true);
}

void controller_release(unsigned pin)
{
    struct place place = place_of(pin);
    set_bits(OUTPUT_ENABLE(place.bank), place.bit, false);
    set_bits(DIRECTION(place.bank), place.bit, false);
}

void controller_watch(unsigned pin, enum gpio_edge edge)
{
    struct place place = place_of(pin);
    set_bits(INTERRUPT_ON_EDGE(place.bank), place.bit, true);
    set_bits(INTERRUPT_ON_RISE(place.bank), place.bit, edge == GPIO_RISING);
    set_bits(INTERRUPT_ON_BOTH(place.bank), place.bit, edge == GPIO_EITHER);
    register_write(&device, INTERRUPT_STATUS(place.bank), place.bit);
    register_write(&device, INTERRUPT_ENABLE(place.bank), place.bit);
}

void controller_ignore(unsigned pin)
{
    struct place place = place_of(pin);
    register_write(&device, INTERRUPT_DISABLE(place.bank), place.bit);
}

void controller_take_edges(void)
{
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        uint32_t raised = register_read(&device, INTERRUPT_STATUS(bank));
        raised &= ~register_read(&device, INTERRUPT_MASK(bank));
        register_write(&device, INTERRUPT_DISABLE(bank), raised);
        register_read(&device, INTERRUPT_MASK(bank)); /* The write has arrived after this. */
        for (; raised; raised &= raised - 1)
            gpio_saw_edge(first_pin[bank] + (unsigned)__builtin_ctz(raised));
    }
}
