/* Makes what a component has written fit to be fetched, which only the kernel can. */
#include "../mmu.h"
#include "platform.h"
#include <errno.h>

int call_code_sync(const struct capability *, uint32_t *word, struct frame *caller)
{
    uintptr_t start = word[0];
    if (start) {
        /* Erratum 775420: an operation on an unmapped address can deadlock. */
        if (start % CODE_SYNC_BYTES != 0 || !frame_read(caller, start, (uint32_t[FAULT_SCAN_WORDS]){0}))
            return -EFAULT;
        mmu_clean((const void *)start, CODE_SYNC_BYTES);
        return 0;
    }
    mmu_forget_code();
    return 0;
}
