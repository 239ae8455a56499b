/* test_edges.py fills it from a first build. Its size is fixed, so the second has the same layout. */
#include <stdint.h>

#define TABLE_SIZE 400

/* What an address counts from. All but the first are made at run time. */
enum anchor { ZERO, PAGE, SHARED_PAGE, HEAP, THREAD_STACK };
/* A REWRITE puts back what it has read. */
enum access { END, READ, WRITE, REWRITE };

extern const struct touch {
    uint32_t offset;
    uint8_t anchor, access;
} table[TABLE_SIZE];

#define NO_MORE 1
