/* An invocation of a sealed domain. Only a hostile manager could lead a thread into a frame that it is in
 * already. The first visit would later go on with the second's registers, so that is refused. */
#include "offsets.inc"

    .syntax unified
    .arm

/* r6: the server. */
.macro unless_inside name, path
    .global \name
    .type   \name, %function
\name:
    ldr     r8, [sp, #FRAME_THREAD]
    ldr     r9, [r6, #DOMAIN_GATE]
    ldr     r8, [r8, r9]
    cmp     r8, #0
    ldrne   r8, [r8, #FRAME_CALLER]
    cmpne   r8, #0
    beq     \path
    ldr     lr, =call_nothing
    b       path_call
.endm

    .section .text.hot, "ax"
unless_inside path_sealed, path_invoke
unless_inside path_sealed_wide, path_invoke_wide
