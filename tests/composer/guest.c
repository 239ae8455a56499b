/* The least that can stand in for a system under the QEMU runner: it prints TEXT on the UART at
 * address UART, then echoes its input for ever. */
#include <stdint.h>

enum { CONTROL = 0x00 / 4, STATUS = 0x2C / 4, DATA = 0x30 / 4 };
enum { ENABLE_BOTH_WAYS = 0x14, RECEIVER_EMPTY = 0x02 };

__attribute__((used)) static void echo(void)
{
    volatile uint32_t *uart = (volatile uint32_t *)UART;

    uart[CONTROL] = ENABLE_BOTH_WAYS;
    for (const char *next = TEXT; *next; next++)
        uart[DATA] = *next;
    for (;;) {
        if (!(uart[STATUS] & RECEIVER_EMPTY))
            uart[DATA] = uart[DATA];
    }
}

__attribute__((naked)) void reset(void) { __asm__("mov sp, #0x00400000\n b echo"); }
