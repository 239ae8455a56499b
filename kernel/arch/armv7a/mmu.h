#ifndef KERNEL_ARCH_MMU_H
#define KERNEL_ARCH_MMU_H

/* Maps the kernel and turns on the MMU, the caches and branch prediction. */
void mmu_init(void);

#endif
