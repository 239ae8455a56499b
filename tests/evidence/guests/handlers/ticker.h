/* A device that interrupts at a steady rate, and one whose line stays high. The Zynq's timers hang QEMU, so
 * there the first is a UART whose receiver times out. */
#ifndef TICKER_H
#define TICKER_H

#include <stdint.h>

struct tally {
    uint32_t count, wake_at, copied;
    uint32_t scratch[61];
};

enum child_role { LEAVES, IS_STUCK, TOUCHES_NOTHING };

#if IS_ZYNQ
#define TICKER "uart1"
#define OTHER  "ttc0"
#define STUCK  "spi"
enum { CONTROL, MODE, ENABLE, DISABLE, STATUS = 5, DIVISOR, TIMEOUT, DATA = 12, DIVIDER, OTHER_REGISTER = 9 };
enum { RECEIVES_AFRESH = 0x55, LOOPBACK = 0x220, TIMED_OUT = 1 << 8 };

/* Each tick is set off by the last, so one that is lost ends them all. */
static inline void ticker_clear(volatile uint32_t *uart)
{
    uart[CONTROL] = RECEIVES_AFRESH;
    uart[STATUS] = TIMED_OUT;
    uart[DATA] = 0;
}

static inline void ticker_stop(volatile uint32_t *uart) { uart[DISABLE] = TIMED_OUT; }

static inline void ticker_start(volatile uint32_t *uart, uint32_t microseconds)
{
    uart[DIVISOR] = microseconds / 15;
    uart[DIVIDER] = 4;
    uart[MODE] = LOOPBACK;
    uart[TIMEOUT] = 10;
    ticker_clear(uart);
    uart[ENABLE] = TIMED_OUT;
}

/* An SPI controller has room to send. */
static inline void stick(volatile uint32_t *spi) { spi[ENABLE] = 4; }
#else
#define TICKER "timer0"
#define OTHER  "uart1"
#define STUCK  "timer1"
enum { TICKS_IN_US = 25, CONTROL = 0, VALUE = 1, RELOAD = 2, STATUS = 3, OTHER_REGISTER = 4 };

static inline void ticker_clear(volatile uint32_t *timer) { timer[STATUS] = 1; }
static inline void ticker_stop(volatile uint32_t *timer) { timer[CONTROL] = 0; }

static inline void ticker_start(volatile uint32_t *timer, uint32_t microseconds)
{
    timer[VALUE] = timer[RELOAD] = microseconds * TICKS_IN_US - 1;
    timer[CONTROL] = 9;
}

static inline void stick(volatile uint32_t *timer) { ticker_start(timer, 50); }
#endif

#endif
