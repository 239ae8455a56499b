/* An invocation of a sealed domain. Only a hostile manager could lead a thread into a frame that it is in
 * already. The first visit would later go on with the second's registers, so that is refused. */
#include "offsets.inc"

    .syntax unified
    .thumb

/* r8: the server. */
.macro unless_inside name, path
    .global \name
    .type   \name, %function
\name:
    ldr     r7, [sp, #FRAME_THREAD]
    ldr     r7, [r7, #THREAD_FRAMES]
    ldr     r10, [r8, #DOMAIN_GATE]
    ldr     r7, [r7, r10]
    cbz     r7, 1f
    ldr     r7, [r7, #FRAME_CALLER]
    cbnz    r7, 2f
1:  b       \path
2:  ldr     r11, =call_nothing
    b       path_call
.endm

    .text
unless_inside path_sealed, path_invoke
unless_inside path_sealed_wide, path_invoke_wide
