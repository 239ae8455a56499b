/* A traced kernel is linked with --wrap=vectors, which puts this table in front of the ordinary one.
 * The recorder runs in FIQ mode, whose banked registers nothing else uses. */
#include "registers.h"
#include <kernel/trace.h>

#define MODE_FIQ   0x11
#define MODE_ABORT 0x17

    .syntax unified
    .arm

/* Calls trace_entry(), and goes on to the ordinary vector with every register as it was. */
.macro record reason, mode, vector
    cps     #MODE_FIQ
    ldr     sp, =trace_stack_top
    push    {r0-r3}
    cps     #MODE_SUPERVISOR
    mov     r0, sp
    mov     r1, ip
    cps     #MODE_FIQ
    mov     r2, #\reason
    mov     r3, sp
    bl      trace_entry
    pop     {r0-r3}
    cps     #\mode
    b       __real_vectors + \vector
.endm

/* After an exception in the kernel itself, sp_svc points at no frame. The mode's own sp is spare. */
.macro record_exception mode, vector
    mrs     sp, spsr
    and     sp, sp, #MODE_MASK
    cmp     sp, #MODE_USER
    bne     __real_vectors + \vector
    record  TRACE_EXCEPTION, \mode, \vector
.endm

    .text
    .balign 32
    .global __wrap_vectors
__wrap_vectors:
    b       .
    b       traced_undefined
    b       traced_call
    b       traced_prefetch_abort
    b       traced_data_abort
    b       .
    b       traced_interrupt
    b       .

traced_undefined:
    record_exception MODE_UNDEFINED, 0x04
traced_call:
    record  TRACE_CALL, MODE_SUPERVISOR, 0x08
traced_prefetch_abort:
    record_exception MODE_ABORT, 0x0C
traced_data_abort:
    record_exception MODE_ABORT, 0x10
traced_interrupt:
    record  TRACE_INTERRUPT, MODE_IRQ, 0x18

    .bss
    .balign 8
    .space  256
trace_stack_top:
