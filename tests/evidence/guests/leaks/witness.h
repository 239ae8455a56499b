#include <stdint.h>

/* Opens the crasher's objects, and keeps them until its run has ended. */
int witness_borrow(uint32_t channel, uint32_t region);
/* Takes all that the witness may, alongside the crasher's hoard, and ends the system. */
int witness_finish(void);
