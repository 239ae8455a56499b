#ifndef KERNEL_ARCH_MMU_H
#define KERNEL_ARCH_MMU_H

#include <stddef.h>

/* Maps the kernel and turns on the MMU, the caches and branch prediction. */
void mmu_init(void);
/* Makes what has been written visible to table walks and to fetches. */
void mmu_clean(const void *start, size_t bytes);

#endif
