/* One sequence for the whole component, where picolibc has one for each thread. The numbers are the
 * same as picolibc's, whose rand and srand call these two. */
#include <libc/libc.h>
#include <stdlib.h>
#include <sys/lock.h>

#define KNUTH_MULTIPLIER 6364136223846793005u

static uint64_t random_state = 1;

WEAK long random(void)
{
    __LIBC_LOCK();
    uint64_t next = random_state = random_state * KNUTH_MULTIPLIER + 1;
    __LIBC_UNLOCK();
    return (long)(next >> 32 & INT32_MAX);
}

WEAK void srandom(unsigned seed)
{
    __LIBC_LOCK();
    random_state = seed;
    __LIBC_UNLOCK();
}
