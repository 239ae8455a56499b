/* The snoop control unit and L2. */
#include "zynq.h"
#include <chip/port.h>

enum {
    SLCR_LOCK = 0x004,
    SLCR_UNLOCK = 0x008,
    SLCR_L2_RAM = 0xA1C,
    SCU_CONTROL = 0x00,
    SCU_INVALIDATE = 0x0C,
    SCU_DIAGNOSTIC = 0x30,
    PL310_AUXILIARY = 0x104,
    PL310_TAG_LATENCY = 0x108,
    PL310_DATA_LATENCY = 0x10C,
    PL310_CLEAR_INTERRUPTS = 0x220,
    PL310_INVALIDATE_WAYS = 0x77C,
};

static void scu_init(void)
{
    *device_register(SCU, SCU_INVALIDATE) = 0xFFFF;
    *device_register(SCU, SCU_DIAGNOSTIC) |= 1; /* erratum 764369 */
    *device_register(SCU, SCU_CONTROL) |= 1;
}

/* start.S has made sure that L2 is off. */
static void outer_cache_init(void)
{
    *device_register(CHIP_SLCR, SLCR_UNLOCK) = 0xDF0D;
    *device_register(CHIP_SLCR, SLCR_L2_RAM) = 0x00020202; /* Xilinx answer record 54190 */
    *device_register(CHIP_SLCR, SLCR_LOCK) = 0x767B;

    *device_register(PL310, PL310_TAG_LATENCY) = 0x111;
    *device_register(PL310, PL310_DATA_LATENCY) = 0x121;
    /* Bit 22 keeps uncached memory, which drivers share with bus masters, out of L2. */
    *device_register(PL310, PL310_AUXILIARY) |= 0x72360000 | 1 << 22;
    *device_register(PL310, PL310_INVALIDATE_WAYS) = PL310_ALL_WAYS;
    while (*device_register(PL310, PL310_INVALIDATE_WAYS) != 0) {
    }
    *device_register(PL310, PL310_SYNC) = 0;
    *device_register(PL310, PL310_CLEAR_INTERRUPTS) = 0x1FF;
    *device_register(PL310, PL310_CONTROL) = 1;
}

void soc_init_memory(void)
{
    scu_init();
    outer_cache_init();
    mmu_map_kernel_device(SCU);
}

void soc_init_devices(void)
{
    gic_init();
    timer_init();
}

/* A DSB takes a write as far as L2's store buffer, which holds even uncached ones. */
void soc_drain_writes(void)
{
    finish_accesses();
    *device_register(PL310, PL310_SYNC) = 0;
    finish_accesses();
}
