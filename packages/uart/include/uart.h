/* A buffered serial port: 8 data bits, no parity, one stop bit. Served by `package = "uart"`.
 * Each call succeeds if it can at once, so a deadline of 0 polls. Otherwise -ETIMEDOUT. */
#ifndef UART_H
#define UART_H

#include <patina.h>
#include <stdbool.h>

#define UART_BUFFER_BYTES 4096 /* each way, unless the option `buffer` says otherwise */
#define UART_MAX_WRITE    512

/* How often the driver has seen each since it started. One overrun may stand for many bytes. */
struct uart_errors {
    uint32_t overruns, framing;
};

/* Waits for at least one byte, and returns how many it took: at most what one call carries. */
int uart_read(PATINA_OUT PATINA_PARTIAL void *buffer, size_t capacity, patina_time_t deadline);
/* Queues all the bytes, with no other writer's between them, or none. Returns the length. */
int uart_write(const void *bytes, size_t length, patina_time_t deadline);
/* Waits until the buffer and the FIFO have handed the last byte to the transmitter. */
int uart_drain(patina_time_t deadline);
int uart_get_errors(PATINA_OUT struct uart_errors *errors);
/* For a self-test: what is written comes back, and the pins are left out. */
int uart_set_loopback(bool on);

#endif
