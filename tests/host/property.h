/* What every property test has: a seeded generator, and a check that says where it failed. */
#ifndef PROPERTY_H
#define PROPERTY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array)  (sizeof(array) / sizeof *(array))
#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)

static inline void check(bool holds, const char *text, const char *file, int line)
{
    if (holds)
        return;
    (void)fprintf(stderr, "%s:%d: %s\n", file, line, text);
    exit(1);
}

static inline void seed_from(int argc, char **argv)
{
    CHECK(argc > 1);
    srandom((unsigned)strtoul(argv[1], NULL, 0));
}

static inline uint32_t any32(void) { return (uint32_t)random() << 16 ^ (uint32_t)random(); }
static inline uint64_t any64(void) { return (uint64_t)any32() << 32 | any32(); }
static inline uint32_t below(uint32_t limit) { return (uint32_t)random() % limit; }
static inline bool one_in(uint32_t chances) { return below(chances) == 0; }

#endif
