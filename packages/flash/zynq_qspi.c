/* The Zynq-7000's Quad-SPI controller, in its I/O mode and on one data line (UG585, chapter 12). */
#include "bus.h"
#include <package.h>

static struct {
    uint32_t configuration, status, interrupt_enable, interrupt_disable, interrupt_mask, enable, delay;
    uint32_t send_word, received, idle_count, send_threshold, receive_threshold, reserved[20];
    uint32_t send_byte, send_two, send_three, more_reserved[5], linear_mode;
} volatile *qspi;

enum {
    MASTER = 1 << 0,
    CLOCK_BY_8 = 2 << 3, /* 25 MHz from the usual 200: slow enough for a plain read, and no feedback clock */
    WORD_FIFOS = 3 << 6,
    FIRST_DESELECTED = 1 << 10,
    OTHERS_DESELECTED = 7 << 11,
    MANUAL_SELECT = 1 << 14,
    DRIVES_HOLD = 1 << 19,
};
#define FLASH_MODE (1u << 31)
#define CONFIGURATION                                                                                        \
    (MASTER | CLOCK_BY_8 | WORD_FIFOS | OTHERS_DESELECTED | MANUAL_SELECT | DRIVES_HOLD | FLASH_MODE)

enum { RECEIVED_ENOUGH = 1 << 4, ALL_EVENTS = 0x7F };
enum { FIFO_WORDS = 63, WORDS_WORTH_A_WAIT = 8 };

/* A burst takes 41 µs. */
#define PATIENCE PATINA_MS(100)

static patina_device_t device;

/* Just after a read of the FIFO, the first look at the flag can be out of date. */
static bool has_received(void)
{
    (void)qspi->status;
    return qspi->status & RECEIVED_ENOUGH;
}

/* A killed thread's waits return at once, and it then polls to the end of the burst. */
static int await_words(size_t count)
{
    patina_time_t deadline = patina_time_current() + PATIENCE;
    for (bool is_late = false; !is_late;) {
        is_late = patina_time_current() >= deadline;
        if (count >= WORDS_WORTH_A_WAIT)
            patina_device_wait_until(&device, deadline);
        if (has_received())
            return 0;
    }
    return -EIO;
}

int bus_exchange(uint32_t *words, size_t count)
{
    qspi->receive_threshold = count;
    for (size_t i = 0; i < count; i++)
        qspi->send_word = words[i];
    int error = await_words(count);
    for (size_t i = 0; i < count && !error; i++)
        words[i] = qspi->received;
    return error;
}

int bus_send_byte(uint8_t byte)
{
    qspi->receive_threshold = 1;
    qspi->send_byte = byte;
    int error = await_words(1);
    (void)qspi->received;
    return error;
}

void bus_select(bool selected) { qspi->configuration = CONFIGURATION | (selected ? 0 : FIRST_DESELECTED); }

int bus_start(void)
{
    int error = patina_device_open(&device, PACKAGE_DEVICE);
    if (error)
        return error;
    qspi = device.registers;
    qspi->interrupt_disable = ALL_EVENTS;
    /* The last run may have left a burst on its way. Cut short, it could program a wrong byte. */
    patina_thread_sleep_until(patina_time_current() + PATINA_US(200));
    qspi->enable = 0;
    qspi->linear_mode = 0;
    bus_select(false);
    qspi->receive_threshold = 1;
    for (int word = 0; word <= FIFO_WORDS && has_received(); word++)
        (void)qspi->received;
    qspi->status = ALL_EVENTS;
    qspi->interrupt_enable = RECEIVED_ENOUGH;
    qspi->enable = 1;
    return 0;
}
