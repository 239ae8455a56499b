#include <stdint.h>

/* Takes the mutex either way, but keeps it while it spins only if `holding`. */
int store_spin(uint32_t nanoseconds, int holding);
