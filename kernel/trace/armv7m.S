/* A traced kernel is linked with --wrap, which puts these in the vectors in place of the ordinary entries.
 * Those read r0-r3 and ip from the exception frame, so the recorder may change them. */
#include "registers.h"
#include <kernel/trace.h>
#include "offsets.inc"

#define STACKED_IP 16

    .syntax unified
    .thumb

.macro traced entry
    .global __wrap_\entry
    .type   __wrap_\entry, %function
__wrap_\entry:
.endm

/* Calls trace_entry() on the kernel's stack, which is empty, with the reason in r2. */
.macro record entry
    mov     r0, sp
    ldr     sp, =kernel_stack_top
    push    {r0, lr}
    bl      trace_entry
    pop     {r0, lr}
    mov     sp, r0
    b       __real_\entry
.endm

    .text
/* An exception frame outside the stack is not read: such a call ends as a fault. */
traced system_call_entry
    mrs     r3, psp
    ldrd    r0, r1, [sp, #FRAME_BOTTOM]
    subs    r0, r3, r0
    cmp     r0, r1
    itte    ls
    ldrls   r1, [r3, #STACKED_IP]
    movls   r2, #TRACE_CALL
    movhi   r2, #TRACE_EXCEPTION
    record  system_call_entry

traced interrupt_entry
    movs    r2, #TRACE_INTERRUPT
    record  interrupt_entry

/* After an exception in the kernel itself, sp points at no frame. */
traced fault_entry
    cmn     lr, #-RETURN_TO_COMPONENT
    bne     __real_fault_entry
    movs    r2, #TRACE_EXCEPTION
    record  fault_entry
