/* One kind of I2C controller, as i2c.c drives it under its mutex. */
#ifndef I2C_BUS_H
#define I2C_BUS_H

#include <i2c.h>
#include <stdbool.h>

void bus_start(volatile void *registers);
/* Each begins with a start. The first leaves the bus held if it succeeds and `stops` is false. */
int bus_send(unsigned address, const uint8_t *bytes, size_t length, bool stops);
int bus_receive(unsigned address, uint8_t *bytes, size_t length);

/* From i2c.c: waits for the controller's interrupt, or returns sooner. False once the deadline has passed. */
bool i2c_await(patina_time_t deadline);

#endif
