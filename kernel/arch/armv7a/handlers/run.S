/* Runs a handler's code, in IRQ mode. */
#include "../registers.h"

    .syntax unified
    .arm

    .section .text.hot, "ax"
/* A write that its device refuses has aborted by the end of the DSB, as far as the bus allows. The handler may
 * have changed a word on which the interrupted code holds a reservation. */
    .global handler_run
    .type   handler_run, %function
handler_run:
    push    {r3-r11, lr}
    ldr     ip, =saved_registers
    str     sp, [ip]
    ldm     r0, {r0-r3}
    cpsie   a
    blx     r3
    dsb
leave:
    cpsid   a
    clrex
    pop     {r3-r11, pc}

/* From a data abort in IRQ mode. */
    .text
    .global handler_has_aborted
    .type   handler_has_aborted, %function
handler_has_aborted:
    cps     #MODE_IRQ
    ldr     ip, =saved_registers
    ldr     sp, [ip]
    ldr     ip, =handler_was_refused
    mov     r0, #1
    strb    r0, [ip]
    b       leave

    .bss
    .balign 4
saved_registers:
    .space  4
