#include "server.h"
#include <assert.h>

#define OPAQUE __attribute__((noipa))

static int *volatile nowhere;
static int (*volatile nothing)(void);
static volatile int zero;

static inline __attribute__((always_inline)) void inlined(void) { *nowhere = 1; /* store */ }

static OPAQUE int leaf(void)
{
    inlined(); /* inlined */
    return 1;
}

static OPAQUE int decoy(void) { return 0; }

static OPAQUE int with_decoy(void)
{
    int (*volatile not_a_caller)(void) = decoy;
    int result = leaf(); /* leaf */
    return result + not_a_caller();
}

static OPAQUE int recurse(int depth)
{
    volatile int sum = depth < 0 ? 0 : recurse(depth + 1); /* recurse */
    return sum;
}

static OPAQUE int descend(int levels)
{
    if (levels == 0)
        *nowhere = 1;                                        /* bottom */
    volatile int sum = levels < 0 ? 0 : descend(levels - 1); /* descend */
    return sum;
}

static OPAQUE int variable_frame(int size)
{
    volatile int values[size];
    values[0] = *nowhere; /* variable */
    return values[0];
}

int crash(enum way way)
{
    assert(way != BY_ASSERT); /* assert */
    if (way == BY_STORE)
        zero = with_decoy(); /* with_decoy */
    if (way == BY_POINTER)
        zero = nothing(); /* pointer */
    if (way == BY_RECURSION)
        zero = recurse(0);
    if (way == BY_DEEP_STORE)
        zero = descend(30);
    return variable_frame(zero + 9) + 1; /* variable_frame */
}
