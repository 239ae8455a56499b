/* An SPI bus. Served by `package = "spi"`. A select outside the caller's rights is -EPERM. */
#ifndef SPI_H
#define SPI_H

#include <patina.h>

#define SPI_MAX_EXCHANGE 128

/* Holds `select` low, sends the bytes, and leaves in their place those that came back meanwhile. */
int spi_exchange(unsigned select, void *bytes, size_t length);

#endif
