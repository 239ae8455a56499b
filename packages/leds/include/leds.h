/* Two of the board's LEDs. Served by `package = "leds"`. Any other is -EINVAL. */
#ifndef LEDS_H
#define LEDS_H

#include <stdbool.h>

#define LED_COUNT 2

int leds_set(unsigned led, bool on);
/* Returns 1 if the register has it lit, else 0. */
int leds_get(unsigned led);

#endif
