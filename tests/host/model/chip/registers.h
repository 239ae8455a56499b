/* Takes the place of <chip/registers.h>. The test defines these, as its model of the chip. */
#include <stdint.h>

static uint32_t register_read(uintptr_t address);
static void register_write(uintptr_t address, uint32_t value);
