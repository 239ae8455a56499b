/* The Zynq-7000 devices that the kernel keeps to itself. */
#ifndef KERNEL_SOC_ZYNQ_H
#define KERNEL_SOC_ZYNQ_H

#include <chip.h>

#define SCU             CHIP_MPCORE
#define GIC_CPU         (CHIP_MPCORE + 0x0100)
#define GLOBAL_TIMER    (CHIP_MPCORE + 0x0200)
#define PRIVATE_TIMER   (CHIP_MPCORE + 0x0600)
#define GIC_DISTRIBUTOR (CHIP_MPCORE + 0x1000)
#define PL310           (CHIP_MPCORE + 0x2000)

#define PL310_CONTROL                   0x100
#define PL310_SYNC                      0x730
#define PL310_CLEAN_AND_INVALIDATE_WAYS 0x7FC
#define PL310_ALL_WAYS                  0xFF

/* The timers' registers. The count and the comparator have their high words after the low ones. */
#define TIMER_COUNT   0x00
#define TIMER_CONTROL 0x08
#define TIMER_FIRED   0x0C
#define TIMER_COMPARE 0x10
/* Bits of TIMER_CONTROL. */
#define TIMER_COUNTS     1
#define TIMER_COMPARES   2
#define TIMER_INTERRUPTS 4

#ifndef __ASSEMBLER__
#include <stdint.h>

static inline volatile uint32_t *device_register(uintptr_t device, uint32_t offset)
{
    return (volatile uint32_t *)(device + offset);
}

void gic_init(void);
void timer_init(void);
#endif

#endif
