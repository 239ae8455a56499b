#include <chip/port.h>

/* Only flash has a cache, and only the CPU buffers a write to RAM. */
void soc_drain_writes(void) { finish_accesses(); }
