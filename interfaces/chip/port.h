/* What the C files of a chip's folder give the kernel, and what they may ask of it. docs/porting.md explains
 * it. They are compiled with the kernel as one unit, and run with interrupts off. */
#ifndef CHIP_PORT_H
#define CHIP_PORT_H

#include <kernel/abi.h>
#include <stdbool.h>
#include <stdint.h>

/* ---- From every chip ---- */

/* Starts the clocks, the timer and, where it is not the CPU's, the interrupt controller. */
void soc_init_devices(void);
/* Returns when every earlier write to uncached memory can be seen by a bus master. */
void soc_drain_writes(void);

/* Counts at the board's `timer_hz`. A narrower counter needs an alarm before each wrap. */
uint64_t timer_ticks(void);
void timer_disarm(void);

/* ---- From a chip with a Cortex-M ---- */

/* Rings once, at once for a time in the past. Ringing too soon is harmless. */
void timer_arm(uint64_t ticks);

/* ---- From a chip with a Cortex-A, which also has the macros of ticks.h ---- */

/* In assembly: there is no stack yet. */
void soc_stop_outer_cache(void);
/* Before the MMU is on. */
void soc_init_memory(void);
/* Raises an interrupt, for which interrupt_take() then gives what bus_error_take() does. */
void soc_raise_bus_error(void);

/* Acknowledges an interrupt and silences it. Gives its number, or one of abi.h's INTERRUPT_ values.
 * For a Cortex-M the kernel has these five itself. */
uint32_t interrupt_take(void);
bool interrupt_is_device(uint32_t number);
void interrupt_mask(uint32_t number);
void interrupt_unmask(uint32_t number);
void interrupt_set_edge(uint32_t number);

/* From its handlers/, which also has peek.h. The line is being entered, and has not been acknowledged. For a
 * Cortex-M the kernel has these itself. */
void interrupt_forget(uint32_t line);
void interrupt_repeat(uint32_t line);

/* ---- From the kernel ---- */

static inline void finish_accesses(void) { __asm__ volatile("dsb" ::: "memory"); }
/* For good. */
_Noreturn void power_off_by_idling(int status);

/* With a Cortex-A, for soc_init_memory(): lets the kernel reach the MiB of registers around an address. */
void mmu_map_kernel_device(uintptr_t address);
uint32_t bus_error_take(void);

#endif
