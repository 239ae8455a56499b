#include <chip/port.h>

/* There is no cache, and only the CPU buffers a write. */
void soc_drain_writes(void) { finish_accesses(); }
