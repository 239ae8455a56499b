/* The UART driver in loopback. */
#include "../../system/check.h"
#include <uart.h>

static uint8_t pattern(unsigned index) { return (uint8_t)(index * 7 + index / 256); }

static int write_pattern(unsigned from, patina_time_t deadline)
{
    uint8_t bytes[UART_MAX_WRITE];
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = pattern(from + i);
    return uart_write(bytes, sizeof bytes, deadline);
}

static void read_pattern(unsigned total)
{
    uint8_t bytes[100];
    for (unsigned index = 0; index < total;) {
        int length = uart_read(bytes, total - index < sizeof bytes ? total - index : sizeof bytes, 0);
        CHECK(length > 0);
        for (int i = 0; i < length; i++)
            EQUAL(bytes[i], pattern(index++));
    }
}

static int read_one(void *unused)
{
    char byte;
    int result = uart_read(&byte, 1, PATINA_FOREVER);
    return result == 1 ? byte : result;
}

static void waiting_readers_share_the_input(void)
{
    patina_thread_t killed = start(read_one, NULL, 20);
    OK(patina_thread_kill(killed));
    EQUAL(join(killed), PATINA_STATUS_KILLED);

    patina_thread_t first = start(read_one, NULL, 20), second = start(read_one, NULL, 15);
    EQUAL(uart_write("ab", 2, 0), 2);
    EQUAL(join(first), 'a');
    EQUAL(join(second), 'b');
}

static void a_full_buffer_keeps_the_oldest_and_counts_the_loss(void)
{
    struct uart_errors errors;
    for (unsigned sent = 0; sent < UART_BUFFER_BYTES; sent += UART_MAX_WRITE)
        EQUAL(write_pattern(sent, 0), UART_MAX_WRITE);
    OK(uart_get_errors(&errors));
    EQUAL(errors.overruns, 0);
    EQUAL(write_pattern(UART_BUFFER_BYTES, 0), UART_MAX_WRITE);
    OK(uart_get_errors(&errors));
    EQUAL(errors.overruns, 1);
    read_pattern(UART_BUFFER_BYTES + (HAS_MMU ? 16 : 1)); /* what QEMU's UART itself holds */
}

int main(void)
{
    char bytes[UART_MAX_WRITE + 1] = {0};
    OK(uart_set_loopback(true));
    EQUAL(uart_read(bytes, 0, 0), -EINVAL);
    EQUAL(uart_write(bytes, sizeof bytes, 0), -EMSGSIZE);
    patina_time_t deadline = in(PATINA_US(100));
    EQUAL(uart_read(bytes, 1, deadline), -ETIMEDOUT);
    CHECK(patina_time_current() >= deadline);

    waiting_readers_share_the_input();
    a_full_buffer_keeps_the_oldest_and_counts_the_loss();
    EQUAL(uart_read(bytes, 1, 0), -ETIMEDOUT);
    OK(uart_drain(0));
    return passed();
}
