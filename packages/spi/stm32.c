/* The STM32F4's SPI. One byte is under way at a time, so a caller that is preempted causes no overrun.
 * It polls, since at the usual rates a byte takes less time than an interrupt and its wait. */
#include "bus.h"
#include <package.h>

static struct {
    uint32_t control, more_control, status, data;
} volatile *spi;

enum { MASTER = 1 << 2, DIVIDER_SHIFT = 3, SLOWEST = 7, SPI_ON = 1 << 6, IGNORES_ITS_SELECT = 3 << 8 };
enum { RECEIVED = 1 << 0, BUSY = 1 << 7 };

/* The slowest byte takes 2,048 cycles of the bus, and a poll at least one. */
#define POLLS 8192

void bus_start(volatile void *registers)
{
    spi = registers;
    spi->more_control = 0;
}

/* A setting may change only while it is off. */
int bus_configure(unsigned mode, uint32_t most_hz)
{
    uint32_t divider = 0;
    while (PACKAGE_CLOCK_HZ / 2 >> divider > most_hz)
        divider++;
    if (divider > SLOWEST)
        return -ERANGE;
    uint32_t control = MASTER | IGNORES_ITS_SELECT | divider << DIVIDER_SHIFT | mode;
    if (spi->control != (control | SPI_ON)) {
        spi->control &= ~(uint32_t)SPI_ON;
        spi->control = control;
        spi->control = control | SPI_ON;
    }
    (void)spi->data; /* An earlier run may have left a byte. */
    return 0;
}

static bool comes_to(uint32_t flag, uint32_t wanted)
{
    for (unsigned polls = 0; polls < POLLS; polls++) {
        if ((spi->status & flag) == wanted)
            return true;
    }
    return false;
}

int bus_exchange(uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        spi->data = bytes[i];
        if (!comes_to(RECEIVED, RECEIVED))
            return -EIO;
        bytes[i] = (uint8_t)spi->data;
    }
    return comes_to(BUSY, 0) ? 0 : -EIO;
}
