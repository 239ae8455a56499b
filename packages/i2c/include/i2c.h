/* An I2C bus. Served by `package = "i2c"`. An address outside the caller's rights is -EPERM.
 *
 * -ENXIO says that nothing answers to the address, and -EIO that the device refused a byte.
 * -ETIMEDOUT says that something holds the bus, and -EAGAIN that another master won it. */
#ifndef I2C_H
#define I2C_H

#include <patina.h>

#define I2C_MAX_TRANSFER 96

/* Sends, and then receives after a repeated start. Either length may be 0. With both, it only probes. */
int i2c_transfer(unsigned address, const void *sent, size_t sent_length, PATINA_OUT void *received,
                 size_t received_length);

#endif
