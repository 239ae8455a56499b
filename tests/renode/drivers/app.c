#include "lm74.h"
#include <gpio.h>
#include <i2c.h>
#include <uart.h>

static struct {
    unsigned pin;
    enum gpio_edge edge;
} awaited;

static int await_edge(void *unused)
{
    (void)unused;
    return gpio_wait_until(awaited.pin, awaited.edge, in(PATINA_MS(2)));
}

static int wait_while_setting(unsigned input, enum gpio_edge edge, unsigned output, bool level)
{
    awaited.pin = input;
    awaited.edge = edge;
    patina_thread_t waiter = start(await_edge, NULL, 20);
    EQUAL(gpio_wait_until(GPIO_PB7, GPIO_EITHER, 0), input == GPIO_PC7 ? -EBUSY : -ETIMEDOUT);
    OK(gpio_write(output, level));
    EQUAL(gpio_read(input), level);
    int result;
    OK(patina_thread_join(waiter, &result));
    return result;
}

static void try_pins(unsigned output, unsigned input)
{
    OK(gpio_make_output(output, false));
    EQUAL(wait_while_setting(input, GPIO_RISING, output, true), 0);
    EQUAL(wait_while_setting(input, GPIO_RISING, output, false), -ETIMEDOUT);
    EQUAL(wait_while_setting(input, GPIO_FALLING, output, true), -ETIMEDOUT);
    EQUAL(wait_while_setting(input, GPIO_FALLING, output, false), 0);
    EQUAL(wait_while_setting(input, GPIO_EITHER, output, true), 0);
    EQUAL(wait_while_setting(input, GPIO_EITHER, output, false), 0);
    OK(gpio_write(output, true)); /* before the wait, so it does not count */
    EQUAL(wait_while_setting(input, GPIO_EITHER, output, true), -ETIMEDOUT);
    EQUAL(gpio_write(input, true), -EPERM);
}

static void try_i2c(void)
{
    uint8_t bytes[I2C_MAX_TRANSFER + 1];
    EQUAL(i2c_transfer(0x49, NULL, 0, NULL, 0), -ENXIO);
    EQUAL(i2c_transfer(0x49, NULL, 0, bytes, 1), -ENXIO);
    OK(i2c_transfer(0x48, NULL, 0, NULL, 0));
    OK(i2c_transfer(0x48, "", 1, bytes, 1));
    EQUAL(bytes[0], 37);
    OK(i2c_transfer(0x40, "\xE3", 1, bytes, 2));
    EQUAL((17572 * (bytes[0] << 8 | bytes[1]) / 65536 - 4685 + 50) / 100, 25);
    EQUAL(i2c_transfer(0x4A, NULL, 0, NULL, 0), -EPERM);
    EQUAL(i2c_transfer(0x48, NULL, 0, bytes, sizeof bytes), -EMSGSIZE);
}

static void try_uart(void)
{
    char back[5];
    OK(uart_set_loopback(true));
    EQUAL(uart_write("hello", sizeof back, 0), sizeof back);
    EQUAL(uart_read(back, sizeof back, 0), sizeof back);
    CHECK(memcmp(back, "hello", sizeof back) == 0);
    OK(uart_set_loopback(false));
    EQUAL(uart_write("hello", sizeof back, 0), sizeof back);
    OK(uart_drain(in(PATINA_MS(10))));
}

int main(void)
{
    try_pins(GPIO_PD0, GPIO_PC0);
    try_pins(GPIO_PD4, GPIO_PC4);
    try_pins(GPIO_PD7, GPIO_PC7);
    try_pins(GPIO_PD12, GPIO_PC12);
    EQUAL(gpio_make_output(GPIO_PA2, false), -EBUSY); /* the console's */
    EQUAL(gpio_make_input(GPIO_PA2), -EBUSY);
    try_i2c();
    try_uart();

    EQUAL(read_lm74(SPI_PE3), 20);
    EQUAL(reap(launch("neighbour", 0)), 0);
    EQUAL(read_lm74(SPI_PE3), 20);
    return passed();
}
