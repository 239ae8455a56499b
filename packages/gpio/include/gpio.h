/* General-purpose pins, whose numbers docs/drivers.md gives. Served by `package = "gpio"`.
 * A pin outside the caller's rights is -EPERM. When a client's run ends, its outputs become inputs. */
#ifndef GPIO_H
#define GPIO_H

#include <patina.h>
#include <stdbool.h>

enum gpio_edge { GPIO_RISING = 1, GPIO_FALLING = 2, GPIO_EITHER = 3 };

/* These three need the pin in the right `write`, and give -EBUSY if another device has it. An output has its
 * level before it starts to drive. */
int gpio_make_output(unsigned pin, bool level);
int gpio_make_input(unsigned pin);
int gpio_write(unsigned pin, bool level);

/* Returns the level at the pin, 0 or 1. */
int gpio_read(unsigned pin);
/* Waits for the next such edge. -EBUSY while another thread waits on that pin, or on an STM32 on the
 * same pin of another port. */
int gpio_wait_until(unsigned pin, enum gpio_edge edge, patina_time_t deadline);

#endif
