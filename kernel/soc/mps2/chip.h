/* The MPS2 with the AN386 image, as far as the kernel uses it. */
#ifndef KERNEL_SOC_CHIP_H
#define KERNEL_SOC_CHIP_H

#define CHIP_INTERRUPTS 32

#define DUAL_TIMER      0x40002000
#define ALARM_INTERRUPT (FIRST_INTERRUPT + 10)

#ifndef __ASSEMBLER__
void timer_init(void);
#endif

#endif
