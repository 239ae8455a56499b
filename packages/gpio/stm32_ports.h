/* The STM32's ports of 16 pins. */
#ifndef STM32_PORTS_H
#define STM32_PORTS_H

#include <stdbool.h>
#include <stdint.h>

struct port {
    uint32_t modes, open_drain, speeds, pulls, levels, driven, set_and_reset, unused[249];
};

enum { PINS_IN_PORT = 16 };
enum mode { MODE_INPUT, MODE_OUTPUT, MODE_DEVICE, MODE_ANALOGUE, MODE_BITS = 3 };

static inline enum mode port_mode(volatile struct port *ports, unsigned pin)
{
    return ports[pin / PINS_IN_PORT].modes >> pin % PINS_IN_PORT * 2 & MODE_BITS;
}

/* It reads and writes back what the port's other pins have. */
static inline void port_set_mode(volatile struct port *ports, unsigned pin, enum mode mode)
{
    volatile uint32_t *modes = &ports[pin / PINS_IN_PORT].modes;
    unsigned shift = pin % PINS_IN_PORT * 2;
    *modes = (*modes & ~((uint32_t)MODE_BITS << shift)) | (uint32_t)mode << shift;
}

static inline bool port_read(volatile struct port *ports, unsigned pin)
{
    return ports[pin / PINS_IN_PORT].levels >> pin % PINS_IN_PORT & 1;
}

static inline void port_write(volatile struct port *ports, unsigned pin, bool level)
{
    ports[pin / PINS_IN_PORT].set_and_reset = (level ? 1u : 1u << PINS_IN_PORT) << pin % PINS_IN_PORT;
}

#endif
