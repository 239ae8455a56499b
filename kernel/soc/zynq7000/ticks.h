/* For entry.S: timer_ticks() without a call. */
#include "zynq.h"

/* clang-format off */
.macro read_ticks low, high, scratch1, scratch2
    ldr     \scratch1, =GLOBAL_TIMER
1:  ldr     \high, [\scratch1, #4]
    ldr     \low, [\scratch1]
    ldr     \scratch2, [\scratch1, #4]
    cmp     \high, \scratch2
    bne     1b
.endm
