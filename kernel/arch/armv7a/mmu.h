#ifndef KERNEL_ARCH_MMU_H
#define KERNEL_ARCH_MMU_H

#include <stdint.h>

/* Maps the kernel and turns on the MMU, the caches and branch prediction. */
void mmu_init(void);
/* For the chip's code, before that: lets the kernel reach the MiB of registers around an address. */
void mmu_map_kernel_device(uintptr_t address);

#endif
