/* Read before each of an application's sources. */
#pragma GCC system_header

/* GCC makes no code at all for this call if the object is too wide for the CPU. */
#ifndef __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8
#define __sync_lock_release(object, ...) __atomic_store_n(object, 0, __ATOMIC_RELEASE)
#endif
