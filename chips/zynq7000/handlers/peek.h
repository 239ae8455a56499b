/* For entry.S: the interrupt that is being entered, without acknowledging it. */
#include "../zynq.h"

#define GIC_HIGHEST_PENDING 0x18

/* clang-format off */
.macro peek_interrupt line
    ldr     \line, =GIC_CPU
    ldr     \line, [\line, #GIC_HIGHEST_PENDING]
.endm
