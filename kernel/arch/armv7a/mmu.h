#ifndef KERNEL_ARCH_MMU_H
#define KERNEL_ARCH_MMU_H

#include "registers.h"
#include <stddef.h>

/* Maps the kernel and turns on the MMU, the caches and branch prediction. */
void mmu_init(void);
/* Makes what has been written visible to table walks and to fetches. */
void mmu_clean(const void *start, size_t bytes);

/* The whole instruction cache, since it is indexed by address, and code may be written at another. */
static inline void mmu_forget_code(void)
{
    WRITE_REGISTER(ICIALLU, 0);
    WRITE_REGISTER(BPIALL, 0);
    data_barrier();
    instruction_barrier();
}

#endif
