/* Makes what a component has written fit to be fetched, which only the kernel can. */
#include "../mmu.h"
#include "../registers.h"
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
    /* All of it, since it is indexed by address, and the code will run at another than it was written at. */
    WRITE_REGISTER(ICIALLU, 0);
    WRITE_REGISTER(BPIALL, 0);
    data_barrier();
    instruction_barrier();
    return 0;
}
