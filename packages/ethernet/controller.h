/* What differs between controllers. One thread at a time calls these. A frame lies ETHERNET_PAD bytes into
 * its buffer, which is aligned to a word and has room for the longest. */
#ifndef ETHERNET_CONTROLLER_H
#define ETHERNET_CONTROLLER_H

#include <ethernet.h>
#include <stdbool.h>

/* Megabits a second, as a set. */
enum speeds { SPEED_10 = 1, SPEED_100 = 2, SPEED_1000 = 4 };

/* Stops it, and gives the address that it has. */
int controller_reset(const patina_device_t *device, uint8_t mac[6]);
void controller_start(const uint8_t mac[6]);

/* Lowers the interrupt. Whatever happens after this raises it again. */
void controller_acknowledge(void);
/* Gives the length of the next frame, or 0. Damaged and overlong frames are skipped. */
size_t controller_receive(uint8_t *buffer);
/* False if it is full, and it then interrupts when it has room. */
bool controller_send(const uint8_t *buffer, size_t length);
/* After one or more of those. */
void controller_flush(void);

/* Those that it can use, if the fastest that is wanted is `most`. */
unsigned controller_speeds(enum speeds most);
void controller_set_link(enum speeds speed, bool is_full_duplex);
/* A PHY that does not answer reads as 0xFFFF. */
uint16_t controller_read_phy(unsigned phy, unsigned number);
void controller_write_phy(unsigned phy, unsigned number, uint16_t value);

#endif
