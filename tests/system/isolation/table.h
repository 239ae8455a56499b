/* test_isolation.py fills it from a first build. Its size is fixed, so the second has the same layout. */
#include <stdint.h>

#define TABLE_SIZE 512

extern const uint32_t table[TABLE_SIZE];

/* The low bits of an address to try. */
enum access { READ = 1, WRITE, EXECUTE, ACCESS_BITS = 3 };
