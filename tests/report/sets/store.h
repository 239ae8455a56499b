#include <stdint.h>

/* Holds one of the store's mutexes for so long. */
int store_hold(uint32_t mutex, uint32_t nanoseconds);
