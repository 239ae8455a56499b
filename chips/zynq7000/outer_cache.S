/* A loader may leave L2 on, holding part of the image. With the MMU off every access would go past
 * it, so it is emptied and stopped before then. There is no stack yet. */
#include "zynq.h"

    .syntax unified
    .arm
    .text
    .global soc_stop_outer_cache
    .type   soc_stop_outer_cache, %function
soc_stop_outer_cache:
    ldr     r0, =PL310
    ldr     r1, [r0, #PL310_CONTROL]
    tst     r1, #1
    bxeq    lr
    mov     r1, #PL310_ALL_WAYS
    str     r1, [r0, #PL310_CLEAN_AND_INVALIDATE_WAYS]
1:  ldr     r1, [r0, #PL310_CLEAN_AND_INVALIDATE_WAYS]
    cmp     r1, #0
    bne     1b
    str     r1, [r0, #PL310_SYNC]
    str     r1, [r0, #PL310_CONTROL]
    dsb
    bx      lr
