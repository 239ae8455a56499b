#include "../check.h"
#include <assert.h>
#include <stdlib.h>

static int *volatile null;
static volatile int depth_limit = -1;
static const int constant = 1;
static uint16_t code[] = {0x4770, 0x4770}; /* Thumb: bx lr */

static int recurse(int depth)
{
    volatile char frame[200];
    frame[0] = (char)depth;
    return depth == depth_limit ? 0 : recurse(depth + 1) + frame[0];
}

static int overflow(void *unused) { return recurse(0); }

/* One frame far larger than the stack, which would leap over a guard page. */
static __attribute__((noinline)) int leap(void)
{
    volatile char frame[300 * 1024];
    frame[0] = 1;
    return frame[0];
}

int main(void)
{
    void *page;
    switch (patina_process_arg()) {
    case 0:
        *null = 1;
        break;
    case 1:
        *(volatile int *)(uintptr_t)&constant = 2;
        break;
    case 2:
        *(volatile char *)((uintptr_t)recurse & ~(uintptr_t)1) = 0;
        break;
    case 3:
        ((void (*)(void))((uintptr_t)code | 1))();
        break;
    case 4:
        __builtin_trap();
        break;
    case 5:
        abort();
        break;
    case 6:
        assert(null != NULL);
        break;
    case 7:
        overflow(NULL);
        break;
    case 8:
        join(start(overflow, NULL, 20));
        break;
    case 9:
        leap();
        break;
    case 10:
        OK(patina_mem_alloc_pages(&page, 1));
        *(volatile int *)page = 1;
        OK(patina_mem_free_pages(page));
        *(volatile int *)page = 2;
        break;
    default:
        return 0;
    }
    patina_io_print("survived %u\n", (unsigned)patina_process_arg());
    return 0;
}
