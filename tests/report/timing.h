/* For systems that test the deadline analysis: work of a known length, and a device that interrupts. */
#ifndef TIMING_H
#define TIMING_H

#include <patina.h>
#include <stdint.h>
#include <stdlib.h>

#define INLINE static inline __attribute__((always_inline))

#define START PATINA_MS(500) /* well after the boot */

INLINE void must(int result)
{
    if (result < 0)
        abort();
}

/* One instruction takes one nanosecond. */
INLINE void spin(uint32_t nanoseconds)
{
    uint32_t rounds = nanoseconds / 2 + 1;
    __asm__ volatile("1: subs %0, %0, #1\n bne 1b" : "+r"(rounds) : : "cc");
}

INLINE void touch_fpu(void) { __asm__ volatile("vmov.f32 s0, s0"); }

/* It takes the FPU back after every preemption. */
INLINE void spin_in_fpu(uint32_t nanoseconds)
{
    uint32_t rounds = nanoseconds / 4 + 1;
    __asm__ volatile("1: vmov.f32 s0, s0\n nop\n subs %0, %0, #1\n bne 1b" : "+r"(rounds) : : "cc");
}

INLINE patina_thread_t spawn(int (*entry)(void *), const void *argument, patina_thread_params_t params)
{
    patina_thread_t thread;
    must(patina_thread_create(&thread, entry, (void *)argument, &params));
    return thread;
}

/* The buzzer is a device that interrupts some time after it is armed, until it is lowered. */
#define BUZZER_SHORTEST_DELAY 16000
#ifdef __ARM_ARCH_7EM__
#define BUZZER "timer0"
enum { TIMER_CONTROL, TIMER_VALUE, TIMER_RELOAD, TIMER_STATUS };
enum { TIMER_COUNTS_AND_INTERRUPTS = 9, TIMER_TICK = 40 };

INLINE void buzzer_lower(volatile uint32_t *timer) { timer[TIMER_STATUS] = 1; }
INLINE void buzzer_arm(volatile uint32_t *timer) { timer[TIMER_VALUE] = ~timer[TIMER_RELOAD]; }
INLINE void buzzer_prepare(volatile uint32_t *timer, uint32_t delay)
{
    /* It never counts down from its reload, whose low bits can so keep the delay. */
    timer[TIMER_RELOAD] = timer[TIMER_VALUE] = ~(delay / TIMER_TICK);
    timer[TIMER_CONTROL] = TIMER_COUNTS_AND_INTERRUPTS;
}
#else
/* QEMU hangs on the Zynq's timers when it counts instructions. A UART that has sent a byte to itself times
 * out 40 bits later. */
#define BUZZER "uart1"
enum { UART_CONTROL, UART_MODE, UART_ENABLE, UART_STATUS = 5, UART_DIVISOR, UART_TIMEOUT };
enum { UART_DATA = 12, UART_SAMPLES };
enum { UART_ON_AND_EMPTY = 0x15, UART_LOOPBACK = 0x220, UART_TIMED_OUT = 1 << 8, UART_DELAY_A_SAMPLE = 3200 };

INLINE void buzzer_lower(volatile uint32_t *uart) { uart[UART_STATUS] = UART_TIMED_OUT; }
INLINE void buzzer_arm(volatile uint32_t *uart)
{
    uart[UART_CONTROL] = UART_ON_AND_EMPTY;
    uart[UART_DATA] = 0;
}
INLINE void buzzer_prepare(volatile uint32_t *uart, uint32_t delay)
{
    uart[UART_DIVISOR] = 1;
    uart[UART_SAMPLES] = delay / UART_DELAY_A_SAMPLE - 1;
    uart[UART_MODE] = UART_LOOPBACK;
    uart[UART_TIMEOUT] = 1;
    uart[UART_ENABLE] = UART_TIMED_OUT;
}
#endif

#endif
