/* Apart from rand48.c, which may not touch the FPU. */
#include <libc/libc.h>
#include <stdlib.h>

WEAK double erand48(unsigned short state[3]) { return (double)patina_libc_next48(state) * 0x1p-48; }
WEAK double drand48(void) { return (double)patina_libc_next48(NULL) * 0x1p-48; }
