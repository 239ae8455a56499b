/* The Ethernet interface: its address, and the thread that receives. */
#ifndef NET_INTERFACE_H
#define NET_INTERFACE_H

#include "stack.h"

int interface_start(void);
/* An address that a socket can be bound to, and whose packets take the loopback. */
bool interface_is_own(uint32_t address);
/* In the first seconds of a run it waits for the link and an address, so that clients need not. */
int interface_await_start(void);

#endif
