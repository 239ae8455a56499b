/* For entry.S: what the scheduler asks of the timer at a switch, without a call. */
#include "zynq.h"

/* clang-format off */
.macro read_ticks low, high, scratch1, scratch2
    ldr     \scratch1, =GLOBAL_TIMER
1:  ldr     \high, [\scratch1, #TIMER_COUNT + 4]
    ldr     \low, [\scratch1, #TIMER_COUNT]
    ldr     \scratch2, [\scratch1, #TIMER_COUNT + 4]
    cmp     \high, \scratch2
    bne     1b
.endm

/* An alarm in the past rings at once. As in timer_disarm(), the comparator moves before the flag is cleared. */
.macro arm_timer low, high, scratch1, scratch2
    ldr     \scratch1, =GLOBAL_TIMER
    mov     \scratch2, #TIMER_COUNTS
    str     \scratch2, [\scratch1, #TIMER_CONTROL]
    str     \low, [\scratch1, #TIMER_COMPARE]
    str     \high, [\scratch1, #TIMER_COMPARE + 4]
    str     \scratch2, [\scratch1, #TIMER_FIRED]  /* 1 */
    mov     \scratch2, #TIMER_COUNTS | TIMER_COMPARES | TIMER_INTERRUPTS
    str     \scratch2, [\scratch1, #TIMER_CONTROL]
.endm
