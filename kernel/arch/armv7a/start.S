/* From a loader's hand-over to C. The loader may be the FSBL, U-Boot or a debugger: any privileged
 * mode, with the MMU and the caches on (mapped one to one) or off. */
#include "registers.h"

    .syntax unified
    .arm

/* Applies a set/way operation to the whole L1 data cache, without touching memory. */
.macro each_data_line operation:vararg
    mov     r0, #0
    mcr     CSSELR(r0)
    isb
    mrc     CCSIDR(r0)
    and     r1, r0, #7
    add     r1, r1, #4                  /* log2 of the line size */
    ubfx    r2, r0, #3, #10             /* the last way */
    clz     r3, r2
1:  ubfx    r4, r0, #13, #15            /* the last set */
2:  lsl     r5, r2, r3
    orr     r5, r5, r4, lsl r1
    mcr     \operation
    subs    r4, r4, #1
    bge     2b
    subs    r2, r2, #1
    bge     1b
    dsb
.endm

    .section .text.start, "ax"
    .global _start
    .type   _start, %function
_start:
    cpsid   aif, #MODE_SUPERVISOR
    mrc     MPIDR(r0)
    tst     r0, #0xF
    bne     power_off_by_idling
    ldr     r0, =vectors
    mcr     VBAR(r0)

    /* A cache that is on may hold the image; one that is off holds garbage, never to be cleaned. */
    mrc     SCTLR(r0)
    tst     r0, #SCTLR_DATA_CACHE
    beq     3f
    each_data_line DCCSW(r5)
    /* First L2: with the MMU off, fetches would go past it and miss what it holds of this code. */
3:  bl      soc_stop_outer_cache
    /* Branch prediction goes off with the MMU: erratum 794073. */
    ldr     r0, =SCTLR_RESET
    mcr     SCTLR(r0)
    isb
    each_data_line DCISW(r5)
    mov     r0, #0
    mcr     TLBIALL(r0)
    mcr     ICIALLU(r0)
    mcr     BPIALL(r0)
    dsb
    isb

    /* An asynchronous abort that the loader left pending is no fault of this system's. */
    adr     r1, first_vectors
    mcr     VBAR(r1)
    isb
    cpsie   a
    isb
    cpsid   a
    ldr     r1, =vectors
    mcr     VBAR(r1)

    ldr     r1, =bss_start
    ldr     r2, =bss_end
4:  cmp     r1, r2
    strlo   r0, [r1], #4
    blo     4b
    ldr     sp, =kernel_stack_top
    b       kernel_main

    .balign 32
first_vectors:
    .rept   4
    b       .
    .endr
    subs    pc, lr, #8                  /* a data abort */

    .global power_off_by_idling
    .type   power_off_by_idling, %function
power_off_by_idling:
    dsb
    wfi
    b       power_off_by_idling

    .section .text.power_off_by_semihosting, "ax"
    .global power_off_by_semihosting
    .type   power_off_by_semihosting, %function
power_off_by_semihosting:
    adr     r1, last_vectors
    mcr     VBAR(r1)
    isb
    mov     r1, r0
    ldr     r0, =0x20026                /* the application has exited */
    push    {r0, r1}
    mov     r0, #0x20                   /* SYS_EXIT_EXTENDED */
    mov     r1, sp
    svc     0x123456
    b       power_off_by_idling

/* With no debugger to take it, the request is a system call. */
    .balign 32
last_vectors:
    .rept   8
    b       power_off_by_idling
    .endr
