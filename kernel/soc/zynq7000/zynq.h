/* The Zynq-7000 devices that the kernel keeps to itself. */
#ifndef KERNEL_SOC_ZYNQ_H
#define KERNEL_SOC_ZYNQ_H

#define SLCR            0xF8000000
#define SCU             0xF8F00000
#define GIC_CPU         0xF8F00100
#define GLOBAL_TIMER    0xF8F00200
#define PRIVATE_TIMER   0xF8F00600
#define GIC_DISTRIBUTOR 0xF8F01000
#define PL310           0xF8F02000

#define PL310_CONTROL                   0x100
#define PL310_SYNC                      0x730
#define PL310_CLEAN_AND_INVALIDATE_WAYS 0x7FC
#define PL310_ALL_WAYS                  0xFF

#define GLOBAL_TIMER_INTERRUPT 27
/* Its registers. The count and the comparator have their high words after the low ones. */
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
