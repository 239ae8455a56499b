/* What the portable kernel needs from arch/ and soc/. */
#ifndef KERNEL_PLATFORM_H
#define KERNEL_PLATFORM_H

#include "objects.h"

/* ---- The CPU ---- */

void cpu_init(void);
/* Clears the registers, so that the frame starts at `entry` with nothing but its thread's id. */
void frame_prepare(struct frame *frame, uintptr_t entry);
/* Steps back to the system call that the frame last made. */
void frame_rewind(struct frame *frame);
void fpu_reset(struct frame *frame);

/* `root` is SPACE_ROOT_BYTES long and so aligned; `table` likewise, by SPACE_TABLE_BYTES. */
struct space space_create(void *root, uint32_t number);
struct space space_empty(void);
bool space_has_table(struct space space, uintptr_t address);
void space_add_table(struct space space, uintptr_t address, void *table);
int space_map(struct space space, uintptr_t address, uintptr_t physical, uint32_t access, bool device);
void space_unmap(struct space space, uintptr_t address);
/* The ACCESS_ flags of an address; 0 unless it is ordinary memory. */
uint32_t space_access(struct space space, uintptr_t address);
/* Copies words from one readable page of `space`, while `current` is the space in use. */
void space_read(struct space space, struct space current, uintptr_t address, uint32_t *to, size_t count);

/* ---- The chip ---- */

extern const struct range soc_devices;
/* Before the MMU is on, and after. */
void soc_init_memory(void);
void soc_init_devices(void);
/* Whether a component that could reach this page of `soc_devices` would own the machine. */
bool soc_is_kernel_device(uintptr_t physical);

uint64_t timer_ticks(void);
void timer_arm(uint64_t ticks);
void timer_disarm(void);

/* Acknowledges an interrupt and silences it. Gives its number, INTERRUPT_ALARM or INTERRUPT_NONE. */
uint32_t interrupt_take(void);
bool interrupt_is_device(uint32_t number);
void interrupt_mask(uint32_t number);
void interrupt_unmask(uint32_t number);
void interrupt_set_edge(uint32_t number);

void panic_put(char byte);

#endif
