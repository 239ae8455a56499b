/* What picolibc asks of a system. An application may define any of the weak ones itself. */
#include <libc/libc.h>
#include <runtime/runtime.h>
#include <signal.h>
#include <stdlib.h>
#include <stubs/capmgr.h>
#include <sys/time.h>
#include <unistd.h>

/* The heap only grows: freed blocks stay with malloc. */
static void *grow_heap(size_t bytes)
{
    static uintptr_t start;
    static size_t used, mapped;
    if (bytes > mapped - used || !start) {
        size_t pages = (used + bytes - mapped + PATINA_PAGE_SIZE - 1) / PATINA_PAGE_SIZE;
        uint32_t heap;
        CALL_HOOK(reclaim_stacks);
        if (PRIVATE(heap_grow)(pages, &heap) < 0)
            return NULL;
        start = heap;
        mapped += pages * PATINA_PAGE_SIZE;
    }
    used += bytes;
    return (void *)(start + used - bytes);
}

/* malloc holds the lock already, but an application may call this too. */
WEAK void *sbrk(ptrdiff_t increment)
{
    libc_lock();
    void *added = increment < 0 ? NULL : grow_heap((size_t)increment);
    libc_unlock();
    return added ? added : (void *)-1;
}

WEAK void _exit(int status) { patina_process_exit(status); }

WEAK void abort(void)
{
    CALL_HOOK(flush_line);
    raise_abort();
}

/* raise() ends here if the signal has no handler. */
WEAK pid_t getpid(void) { return 1; }
WEAK int kill(pid_t, int) { abort(); }

/* The epoch is the boot. */
WEAK int gettimeofday(struct timeval *restrict time, void *restrict)
{
    patina_time_t microseconds = patina_time_current() / 1000;
    *time = (struct timeval){(time_t)(microseconds / 1000000), (suseconds_t)(microseconds % 1000000)};
    return 0;
}
