/* Tells the scheduler how much of a stack is unused, and nothing of what is on it. */
#include "../platform.h"

int thread_count_paint(const struct thread *thread, uintptr_t address)
{
    uint32_t words[FAULT_SCAN_WORDS];
    size_t count = address % sizeof *words == 0 ? frame_read(thread->home, address, words) : 0, painted = 0;
    while (painted < count && words[painted] == STACK_PAINT)
        painted++;
    return (int)(painted * sizeof *words);
}
