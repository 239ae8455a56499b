#include "controller.h"
#include <assert.h>
#include <registers.h>

struct pin pins[PINS];
bool line_may_lag;

static const unsigned bank_start[] = {0, 32, 54, 86, PINS};

bool pin_is_driven(unsigned pin) { return pins[pin].direction && pins[pin].output_enable; }

static void settle(unsigned number)
{
    struct pin *pin = &pins[number];
    bool level = pin_is_driven(number) ? pin->data : pin->outside;
    pin->drove[level] |= pin_is_driven(number);
    if (pin->on_edge)
        pin->raised |= level != pin->level && (pin->on_both || level == pin->on_rise);
    else
        pin->raised |= level == pin->on_rise;
    pin->level = level;
}

void pin_pull(unsigned pin, bool level)
{
    pins[pin].outside = level;
    settle(pin);
}

bool controller_interrupts(void)
{
    bool line = false;
    for (unsigned pin = 0; pin < PINS; pin++)
        line |= pins[pin].raised && pins[pin].unmasked;
    return line;
}

/* Splits an offset into a bank and the offset that the register has in bank 0. */
static unsigned bank_of(uint32_t *offset)
{
    unsigned stride = *offset < 0x40 ? 8 : *offset < 0x200 ? 4 : 0x40;
    unsigned bank = (*offset - (*offset < 0x40 ? 0 : *offset < 0x200 ? 0x60 : 0x200)) / stride;
    assert(bank < 4);
    *offset -= bank * stride;
    return bank;
}

static bool *plain_bit(struct pin *pin, uint32_t offset)
{
    bool *bit = offset == 0x204   ? &pin->direction
                : offset == 0x208 ? &pin->output_enable
                : offset == 0x21C ? &pin->on_edge
                : offset == 0x220 ? &pin->on_rise
                : offset == 0x224 ? &pin->on_both
                                  : NULL;
    assert(bit);
    return bit;
}

uint32_t register_read(const patina_device_t *device, uint32_t offset)
{
    (void)device;
    uint32_t value = 0;
    line_may_lag = false;
    unsigned bank = bank_of(&offset);
    for (unsigned number = bank_start[bank]; number < bank_start[bank + 1]; number++) {
        struct pin *pin = &pins[number];
        bool bit = offset == 0x060   ? pin->level
                   : offset == 0x20C ? !pin->unmasked
                   : offset == 0x218 ? pin->raised
                                     : *plain_bit(pin, offset);
        value |= (uint32_t)bit << (number - bank_start[bank]);
    }
    return value;
}

void register_write(const patina_device_t *device, uint32_t offset, uint32_t value)
{
    (void)device;
    unsigned bank = bank_of(&offset);
    for (unsigned number = bank_start[bank]; number < bank_start[bank + 1]; number++) {
        struct pin *pin = &pins[number];
        unsigned index = number - bank_start[bank];
        bool bit = value >> index & 1;
        if (offset < 8) {
            if (index / 16 == offset / 4 && !(value >> (16 + index % 16) & 1))
                pin->data = value >> index % 16 & 1;
        } else if (offset == 0x210) {
            pin->unmasked |= bit;
        } else if (offset == 0x214) {
            line_may_lag |= bit && pin->unmasked && pin->raised;
            pin->unmasked &= !bit;
        } else if (offset == 0x218) {
            pin->raised &= !bit;
        } else {
            *plain_bit(pin, offset) = bit;
        }
        settle(number);
    }
}
