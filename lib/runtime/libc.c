/* What picolibc asks of a system. An application may define any of the weak ones itself. */
#include <runtime/runtime.h>
#include <signal.h>
#include <stdlib.h>
#include <stubs/capmgr.h>
#include <sys/lock.h>
#include <sys/time.h>
#include <unistd.h>

#define WEAK __attribute__((weak))

/* One recursive mutex stands for all of the C library's locks. */
struct __lock {
    patina_mutex_t mutex;
} __lock___libc_recursive_mutex;

static patina_mutex_t *const libc_mutex = &__lock___libc_recursive_mutex.mutex;

int libc_init(void) { return patina_mutex_create(libc_mutex, PATINA_MUTEX_RECURSIVE); }

void __retarget_lock_init(_LOCK_T *lock) { *lock = &__lock___libc_recursive_mutex; }
void __retarget_lock_init_recursive(_LOCK_T *lock) { __retarget_lock_init(lock); }
void __retarget_lock_close(_LOCK_T) {}
void __retarget_lock_close_recursive(_LOCK_T) {}
void __retarget_lock_acquire(_LOCK_T) { patina_mutex_lock(libc_mutex); }
void __retarget_lock_acquire_recursive(_LOCK_T) { patina_mutex_lock(libc_mutex); }
void __retarget_lock_release(_LOCK_T) { patina_mutex_unlock(libc_mutex); }
void __retarget_lock_release_recursive(_LOCK_T) { patina_mutex_unlock(libc_mutex); }

/* malloc holds the lock. The heap only grows: freed blocks stay with malloc. */
WEAK void *sbrk(ptrdiff_t increment)
{
    static uintptr_t start;
    static size_t used, mapped;
    if (increment < 0)
        return (void *)-1;
    if ((size_t)increment > mapped - used || !start) {
        size_t pages = (used + (size_t)increment - mapped + PATINA_PAGE_SIZE - 1) / PATINA_PAGE_SIZE;
        uint32_t heap;
        CALL_HOOK(reclaim_stacks);
        if (capmgr_heap_grow(pages, &heap) < 0)
            return (void *)-1;
        start = heap;
        mapped += pages * PATINA_PAGE_SIZE;
    }
    used += (size_t)increment;
    return (void *)(start + used - (size_t)increment);
}

WEAK void _exit(int status) { patina_process_exit(status); }

WEAK void abort(void)
{
    CALL_HOOK(flush_line);
    raise_abort();
}

/* raise() ends here if the signal has no handler, as it does when the stack protector trips. */
WEAK pid_t getpid(void) { return 1; }
WEAK int kill(pid_t, int) { abort(); }

/* The epoch is the boot. */
WEAK int gettimeofday(struct timeval *restrict time, void *restrict)
{
    patina_time_t microseconds = patina_time_current() / 1000;
    *time = (struct timeval){(time_t)(microseconds / 1000000), (suseconds_t)(microseconds % 1000000)};
    return 0;
}
