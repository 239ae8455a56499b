/* A handler's interrupt is never acknowledged, since another could take its place meanwhile. */
#include "../zynq.h"
#include <chip/port.h>

enum { GIC_SET_PENDING = 0x200, GIC_CLEAR_PENDING = 0x280 };

static void write_pending(uint32_t bank, uint32_t line)
{
    device_register(GIC_DISTRIBUTOR, bank)[line / 32] = 1u << line % 32;
}

void interrupt_forget(uint32_t line) { write_pending(GIC_CLEAR_PENDING, line); }
void interrupt_repeat(uint32_t line) { write_pending(GIC_SET_PENDING, line); }
