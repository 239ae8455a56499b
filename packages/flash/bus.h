/* The SPI bus to the chip. One thread at a time uses it. */
#ifndef FLASH_BUS_H
#define FLASH_BUS_H

#include <patina.h>
#include <stdbool.h>

#define BUS_BURST_WORDS 32

int bus_start(void);
void bus_select(bool selected);
/* Sends the words, lowest byte first, and replaces each with what came back. */
int bus_exchange(uint32_t *words, size_t count);
int bus_send_byte(uint8_t byte);

#endif
