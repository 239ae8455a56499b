/* One kind of UART, as uart.c drives it. All but port_start() run under its mutex. */
#ifndef PORT_H
#define PORT_H

#include <uart.h>

void port_start(volatile void *registers);
void port_set_loopback(bool on);

bool port_has_byte(void);
uint8_t port_get(void);
bool port_has_room(void);
void port_put(uint8_t byte);
bool port_is_drained(void);

/* Clears the interrupts that are raised, and counts the errors. */
void port_take_events(struct uart_errors *seen);
/* Asks for an interrupt when a byte comes, and when the last one has left. It may give more than these.
 * The line is low by the time that this returns, unless there is a new event. */
void port_listen(bool for_input, bool for_drain);

#endif
