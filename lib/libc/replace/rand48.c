/* The rand48 family, with one generator for the whole component. drand48.c has the rest. */
#include <libc/libc.h>
#include <stdlib.h>
#include <sys/lock.h>

/* POSIX gives these three. */
#define MULTIPLIER 0x5DEECE66Du
#define ADDEND     0xB
#define SEED_LOW   0x330E

static struct {
    uint64_t multiplier;
    unsigned short addend, state[3];
} generator = {MULTIPLIER, ADDEND, {SEED_LOW, 0xABCD, 0x1234}};

static uint64_t join48(const unsigned short parts[3])
{
    return parts[0] | (uint64_t)parts[1] << 16 | (uint64_t)parts[2] << 32;
}

static void split48(unsigned short parts[3], uint64_t value)
{
    for (int i = 0; i < 3; i++, value >>= 16)
        parts[i] = (unsigned short)value;
}

uint64_t patina_libc_next48(unsigned short state[3])
{
    state = state ? state : generator.state;
    __LIBC_LOCK();
    split48(state, join48(state) * generator.multiplier + generator.addend);
    uint64_t next = join48(state);
    __LIBC_UNLOCK();
    return next;
}

/* Gives the state that it replaces. */
static uint64_t restart48(uint64_t state, uint64_t multiplier, unsigned short addend)
{
    __LIBC_LOCK();
    uint64_t previous = join48(generator.state);
    split48(generator.state, state);
    generator.multiplier = multiplier;
    generator.addend = addend;
    __LIBC_UNLOCK();
    return previous;
}

WEAK long nrand48(unsigned short state[3]) { return (long)(patina_libc_next48(state) >> 17); }
WEAK long jrand48(unsigned short state[3]) { return (long)(patina_libc_next48(state) >> 16); }
WEAK long lrand48(void) { return (long)(patina_libc_next48(NULL) >> 17); }
WEAK long mrand48(void) { return (long)(patina_libc_next48(NULL) >> 16); }

WEAK void srand48(long seed) { restart48((uint64_t)seed << 16 | SEED_LOW, MULTIPLIER, ADDEND); }
WEAK void lcong48(unsigned short all[7]) { restart48(join48(all), join48(all + 3), all[6]); }

WEAK unsigned short *seed48(unsigned short state[3])
{
    static _Thread_local unsigned short previous[3];
    split48(previous, restart48(join48(state), MULTIPLIER, ADDEND));
    return previous;
}
