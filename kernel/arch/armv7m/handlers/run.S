/* Runs a handler's code, within its interrupt. */
#include "../registers.h"

#define IT_STATE 0x0600FC00

    .syntax unified
    .thumb

    .text
/* A write that its device refuses has faulted by the end of the barriers. */
    .global handler_run
    .type   handler_run, %function
handler_run:
    push    {r3-r11, lr}
    ldr     r4, =saved_registers
    str     sp, [r4]
    ldm     r0, {r0-r3}
    blx     r3
    dsb
    isb
leave:
    movs    r1, #0
    str     r1, [r4]
    pop     {r3-r11, pc}

/* For any fault of the kernel's. If a handler was running, the fault returns to `refused`. */
    .global handler_may_have_faulted
    .type   handler_may_have_faulted, %function
handler_may_have_faulted:
    ldr     r0, =saved_registers
    ldr     r0, [r0]
    cmp     r0, #0
    beq     kernel_has_faulted
    ldr     r0, =CFSR
    ldr     r1, [r0]
    str     r1, [r0]
    ldr     r1, [sp, #STACKED_PC + 4]
    ldr     r0, =IT_STATE
    bics    r1, r0
    ldr     r0, =refused
    strd    r0, r1, [sp, #STACKED_PC]
    bx      lr

refused:
    ldr     r4, =saved_registers
    ldr     sp, [r4]
    ldr     r1, =handler_was_refused
    movs    r0, #1
    strb    r0, [r1]
    b       leave

    .bss
    .balign 4
saved_registers:                        /* 0 while no handler runs */
    .space  4
