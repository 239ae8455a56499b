#include "lm74.h"
#include <gpio.h>
#include <i2c.h>

int main(void)
{
    EQUAL(read_lm74(SPI_PE4), 30);
    EQUAL(read_lm74(SPI_PE4 - 1), -EPERM);
    EQUAL(gpio_write(SPI_PE4, false), -EPERM);
    EQUAL(i2c_transfer(0x48, "", 1, NULL, 0), -EPERM);
    EQUAL(gpio_read(GPIO_PD13 - 1), -EPERM);
    OK(gpio_make_output(GPIO_PD13, true));
    return 0;
}
