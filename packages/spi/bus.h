/* One kind of SPI controller, as spi.c drives it under its mutex. */
#ifndef SPI_BUS_H
#define SPI_BUS_H

#include <spi.h>
#include <stdbool.h>

void bus_start(volatile void *registers);
/* The clock has its idle level after this. -ERANGE if it cannot be so slow. */
int bus_configure(unsigned mode, uint32_t most_hz);
/* The last bit has passed after this. */
int bus_exchange(uint8_t *bytes, size_t length);

#endif
