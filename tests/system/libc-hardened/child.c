/* Goes to the very limit of each check, and one step past the one that it is ordered to. */
#include "../check.h"
#include "orders.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static char small[8];

static int excess(enum order order) { return patina_process_arg() == order; }

__attribute__((noipa)) static void fill(char *buffer, int count)
{
    while (count > 0)
        buffer[--count] = 'x';
}

__attribute__((noinline)) static void fill_local(void)
{
    char local[8];
    fill(local, 8 + excess(SMASH_STACK));
}

__attribute__((noipa)) static void fill_block(size_t size)
{
    char *block = malloc(size);
    CHECK(block);
    memset(block, 1, size + excess(OVERFLOW_BLOCK));
    fill(block, 1);
    free(block);
}

int main(void)
{
    static volatile int32_t most = INT32_MAX, result;
    static volatile int64_t large = INT64_MAX / 3, least = INT64_MIN, wide_result;

    signal(SIGABRT, SIG_IGN);
    fill_local();
    fill_block(20);
    memcpy(small, "abcdefghi", 8 + excess(OVERFLOW_COPY));
    sprintf(small, "%d", excess(OVERFLOW_PRINT) ? 10000000 : 1000000);
    EQUAL(fread(small, 1, 8 + excess(OVERFLOW_READ), stdin), 0);
    result = most + excess(ADD_TOO_MUCH);
    wide_result = large * (3 + excess(MULTIPLY_TOO_MUCH));
    least -= excess(SUBTRACT_TOO_MUCH);
    return result != INT32_MAX || wide_result != INT64_MAX - 1;
}
