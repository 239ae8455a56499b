/* The record lies in on-chip RAM, since the FSBL sets DDR up again after every reset. It is mapped as a
 * device, so no cache holds a part of it when the watchdog strikes. */
#include <chip.h>
#include <chip/port.h>
#include <chip/resets.h>

/* The last 64K are always at the top of memory. The FSBL's stacks are in their first half, and those of
 * U-Boot's SPL and the second core's wait loop at their end. */
#define RECORD_ADDRESS 0xFFFF8000

volatile struct reset_record *soc_open_reset_record(void)
{
    mmu_map_kernel_device(RECORD_ADDRESS);
    mmu_map_kernel_device(CHIP_SLCR); /* The watchdog is in the same MiB. */
    return (volatile struct reset_record *)RECORD_ADDRESS;
}
