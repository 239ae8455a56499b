/* A model of the Zynq's GPIO controller, pin by pin. It shares no definition with the driver. */
#ifndef CONTROLLER_H
#define CONTROLLER_H

#include <stdbool.h>

#define PINS 118

struct pin {
    bool data, direction, output_enable, unmasked, raised, on_edge, on_rise, on_both;
    bool outside;         /* the level when the controller does not drive it */
    bool level, drove[2]; /* `drove`: each level that it ever drove */
};

extern struct pin pins[PINS];
/* A write that masks pins may be on its way until the next read. */
extern bool line_may_lag;

bool pin_is_driven(unsigned pin);
void pin_pull(unsigned pin, bool level);
bool controller_interrupts(void);

#endif
