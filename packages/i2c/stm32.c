/* The STM32F4's I2C. Each step that must come in time is made while the controller holds the clock low,
 * so the caller may be preempted anywhere. Receiving a single byte is the exception, and says why. */
#include "bus.h"
#include "registers.h"
#include <package.h>

enum { CONTROL = 0x00, SETUP = 0x04, DATA = 0x10, EVENTS = 0x14, STATE = 0x18, CLOCK = 0x1C, RISE = 0x20 };
enum {
    I2C_ON = 1 << 0,
    START = 1 << 8,
    STOP = 1 << 9,
    ACK = 1 << 10,
    ACK_IS_FOR_NEXT = 1 << 11,
    RESET = 1 << 15
};
enum { TELL_ERRORS = 1 << 8, TELL_EVENTS = 1 << 9, TELL_BYTES = 1 << 10 };
enum { STARTED = 1 << 0, ADDRESSED = 1 << 1, HELD_UP = 1 << 2, RECEIVED = 1 << 6 };
enum { BUS_ERROR = 1 << 8, LOST_BUS = 1 << 9, REFUSED = 1 << 10 };
enum { FAST_MODE = 1 << 15 };

#define MHZ (PACKAGE_CLOCK_HZ / 1000000)
/* From 88 to 100 kHz a repeated start comes too soon, which is an erratum. */
#define STANDARD_HZ    (OPTION_HZ < 88000 ? OPTION_HZ : 88000)
#define CYCLES_FOR(hz) ((PACKAGE_CLOCK_HZ + (hz)-1) / (hz))

static uintptr_t base;

static uint32_t get(unsigned offset) { return register_read(base + offset); }
static void set(unsigned offset, uint32_t value) { register_write(base + offset, value); }
static void command(uint32_t bits) { set(CONTROL, I2C_ON | bits); }

/* The clock is low for half of its period, or in fast mode for two thirds. It may take 1,000 or 300 ns to
 * rise. */
static void reset(void)
{
    bool is_fast = OPTION_HZ > 100000;
    set(CONTROL, RESET);
    set(CONTROL, 0);
    set(SETUP, MHZ);
    set(CLOCK, is_fast ? FAST_MODE | CYCLES_FOR(3 * OPTION_HZ) : CYCLES_FOR(2 * STANDARD_HZ));
    set(RISE, (is_fast ? MHZ * 3 / 10 : MHZ) + 1);
    command(0);
}

void bus_start(volatile void *registers)
{
    base = (uintptr_t)registers;
    reset();
}

static int await(uint32_t event)
{
    patina_time_t deadline = patina_time_current() + OPTION_TIMEOUT;
    set(SETUP, MHZ | TELL_ERRORS | TELL_EVENTS | (event == RECEIVED ? TELL_BYTES : 0));
    for (bool is_in_time = true;; is_in_time = i2c_await(deadline)) {
        uint32_t events = get(EVENTS);
        if (events & BUS_ERROR) /* A master sees these without cause, which is an erratum. */
            set(EVENTS, ~(uint32_t)BUS_ERROR & 0xFFFF);
        if (events & (LOST_BUS | REFUSED))
            return events & LOST_BUS ? -EAGAIN : event == ADDRESSED ? -ENXIO : -EIO;
        if (events & event)
            return 0;
        if (!is_in_time)
            return -ETIMEDOUT;
    }
}

/* The stop raises no interrupt, and takes about one period of the clock. CONTROL must not be written sooner.
 */
static int await_stop(void)
{
    patina_time_t deadline = patina_time_current() + OPTION_TIMEOUT;
    for (bool is_in_time = true; get(CONTROL) & STOP; is_in_time = patina_time_current() < deadline) {
        if (!is_in_time)
            return -ETIMEDOUT;
    }
    return 0;
}

/* Without an error, the stop has been asked for. The reset leaves no failure and no byte to the next caller.
 */
static int finish(int error)
{
    if (error == -ENXIO || error == -EIO)
        command(STOP);
    int stopped = error == -ETIMEDOUT || error == -EAGAIN ? 0 : await_stop();
    if (error || stopped || get(EVENTS) & RECEIVED)
        reset();
    return error ? error : stopped;
}

/* The clock stays low after this, until release_clock(). */
static int call(unsigned address, bool receives, uint32_t acknowledging)
{
    command(START | acknowledging);
    int error = await(STARTED);
    if (error)
        return error;
    set(DATA, address << 1 | receives);
    return await(ADDRESSED);
}

static void release_clock(void) { get(STATE); }

int bus_send(unsigned address, const uint8_t *bytes, size_t length, bool stops)
{
    int error = call(address, false, 0);
    if (!error)
        release_clock();
    for (size_t i = 0; !error && i < length; i++) {
        set(DATA, bytes[i]);
        error = await(HELD_UP);
    }
    if (!error && stops)
        command(STOP);
    return error || stops ? finish(error) : 0;
}

/* If the stop is late, the controller clocks in a second byte. The device has been refused, and ignores that.
 */
static int receive_one(uint8_t *byte)
{
    release_clock();
    command(STOP);
    int error = await(RECEIVED);
    *byte = (uint8_t)get(DATA);
    return error;
}

/* The controller is held up when it has two bytes. The last must be refused before it arrives. */
static int receive_several(uint8_t *bytes, size_t length)
{
    if (length == 2)
        command(ACK_IS_FOR_NEXT);
    release_clock();
    for (size_t left = length; left >= 2; left--) {
        int error = await(HELD_UP);
        if (error)
            return error;
        if (left <= 3)
            command(left == 2 ? STOP : 0);
        *bytes++ = (uint8_t)get(DATA);
    }
    *bytes = (uint8_t)get(DATA);
    return 0;
}

int bus_receive(unsigned address, uint8_t *bytes, size_t length)
{
    int error = call(address, true, length > 1 ? ACK : 0);
    if (!error)
        error = length == 1 ? receive_one(bytes) : receive_several(bytes, length);
    return finish(error);
}
