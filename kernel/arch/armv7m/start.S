/* From reset to kernel_main(), and the ways to stop. */
#include "registers.h"
#include <chip.h>

/* The table is aligned to its size, rounded up to a power of two. */
#if CHIP_INTERRUPTS <= 48
#define VECTOR_ALIGNMENT 256
#elif CHIP_INTERRUPTS <= 112
#define VECTOR_ALIGNMENT 512
#else
#define VECTOR_ALIGNMENT 1024
#endif

    .syntax unified
    .thumb

    .section .vectors, "a"
    .balign VECTOR_ALIGNMENT
    .global vectors
vectors:
    .word   kernel_stack_top
    .word   _start
    .word   kernel_fault_entry          /* NMI */
    .rept   8
    .word   fault_entry
    .endr
    .word   system_call_entry
    .word   fault_entry                 /* a breakpoint */
    .word   0
    .word   kernel_main                 /* PendSV, which nothing else uses */
    .rept   1 + CHIP_INTERRUPTS
    .word   interrupt_entry
    .endr

    .text
    .global _start
    .type   _start, %function
_start:
    /* A loader may have left anything on. */
    cpsid   i
    movs    r0, #0
    msr     control, r0
    msr     basepri, r0
    isb
    ldr     sp, =kernel_stack_top
    ldr     r1, =MPU_CTRL
    str     r0, [r1]
    ldr     r2, =vectors
    str     r2, [r1, #VTOR - MPU_CTRL]
    str     r0, [r1, #SCR - MPU_CTRL]
    ldr     r2, =AIRCR_KEY              /* and every priority bit counts for preemption */
    str     r2, [r1, #AIRCR - MPU_CTRL]

    ldr     r0, =data_start
    ldr     r1, =data_image
    ldr     r2, =data_bytes
    bl      memcpy
    ldr     r0, =bss_start
    movs    r1, #0
    ldr     r2, =bss_bytes
    bl      memset
    bl      nvic_init

    /* Only an exception can return to unprivileged code, so the rest of the boot is one. */
    ldr     r0, =ICSR
    mov     r1, #ICSR_PEND_SERVICE | ICSR_CLEAR_SYSTICK
    str     r1, [r0]
    cpsie   if
    b       .

    .type   kernel_fault_entry, %function
kernel_fault_entry:
    movs    r0, #0
    ldr     sp, =kernel_stack_top
    b       kernel_fault

    .global power_off_by_idling
    .type   power_off_by_idling, %function
power_off_by_idling:
    dsb
    wfi
    b       power_off_by_idling

    .section .text.power_off_by_semihosting, "ax"
/* With no debugger to take it, the request is a HardFault. */
    .balign 256
last_vectors:
    .rept   4
    .word   power_off_by_idling
    .endr

    .global power_off_by_semihosting
    .type   power_off_by_semihosting, %function
power_off_by_semihosting:
    cpsid   i
    ldr     r1, =VTOR
    ldr     r2, =last_vectors
    str     r2, [r1]
    /* A panic may be in a HardFault already, where a second locks the CPU up. So return from it first. */
    mov     r2, #CCR_RETURN_FROM_ANY_LEVEL
    str     r2, [r1, #CCR - VTOR]
    movs    r2, #0
    msr     control, r2
    dsb
    adr     r6, 1f
    mov     r7, #STATUS_THUMB
    push    {r0-r7}
    ldr     pc, =RETURN_TO_MAIN_STACK

    .balign 4
1:  mov     r1, r0
    ldr     r0, =0x20026                /* the application has exited */
    push    {r0, r1}
    movs    r0, #0x20                   /* SYS_EXIT_EXTENDED */
    mov     r1, sp
    bkpt    0xAB
    b       power_off_by_idling
