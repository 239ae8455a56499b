/* The way to the wire. Frames begin with lwIP's two bytes of padding, which their lengths include. */
#ifndef NET_LINK_H
#define NET_LINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LINK_FRAME_BYTES 1516

/* If not, there is only the loopback. */
bool link_exists(void);
/* Without the stack's mutex. Gives 1 if the link is up and 0 if it is down. An error asks for link_open(). */
int link_wait(void);

/* The rest need that mutex. */
int link_open(uint8_t mac[6]);
/* Gives the length of the next frame, or 0. */
size_t link_receive(void *frame);
/* Where to build the next frame. NULL while there is no room, and link_wait() then returns once there is. */
void *link_next_frame(void);
void link_send(size_t length);
/* What has been sent may wait until this call. */
void link_flush(void);

#endif
