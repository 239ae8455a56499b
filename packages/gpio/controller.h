/* One kind of GPIO controller, as gpio.c drives it. All but the first five run under its mutex. */
#ifndef GPIO_CONTROLLER_H
#define GPIO_CONTROLLER_H

#include <gpio.h>

/* Opens the devices, stops all their interrupts, and gives each to gpio_serve(). */
int controller_start(void);
/* False if another device has the pin. */
bool controller_has(unsigned pin);
bool controller_read(unsigned pin);
void controller_write(unsigned pin, bool level);
/* Which of the LINE_COUNT detectors sees the pin's edges. Each watches one pin at a time. */
unsigned controller_line(unsigned pin);

void controller_drive(unsigned pin, bool level);
void controller_release(unsigned pin);
/* Earlier edges do not count. */
void controller_watch(unsigned pin, enum gpio_edge edge);
void controller_ignore(unsigned pin);
/* Stops watching each line that has seen its edge, and calls gpio_saw_edge(). The interrupts are then low. */
void controller_take_edges(void);

/* From gpio.c. The first starts a thread for the device's interrupts. */
int gpio_serve(patina_device_t *device);
void gpio_saw_edge(unsigned line);

#endif
