/* What the portable kernel needs from arch/, from the chip, and from mmu/ or mpu/. */
#ifndef KERNEL_PLATFORM_H
#define KERNEL_PLATFORM_H

#include "handlers.h"
#include "objects.h"
#include "seals.h"
#include <base/compiler.h>
#include <chip/port.h>

/* Beside entry.S, so that one TLB entry serves all of the usual paths. */
#define HOT __attribute__((section(".text.hot")))

/* ---- The CPU ---- */

void cpu_init(void);
/* Clears the registers, so that the frame starts at `entry` with nothing but its thread's id. */
void frame_prepare(struct frame *frame, uintptr_t entry);
/* Steps back to the system call that the frame last made. */
void frame_rewind(struct frame *frame);
void fpu_reset(struct frame *frame);

/* False if the frame's domain has no such stack. It grows down from `pointer`, as far as `bottom`; that
 * is 0 for a stack that the composer has placed. */
bool frame_set_stack(struct frame *frame, uintptr_t pointer, uintptr_t bottom);
/* Copies up to FAULT_SCAN_WORDS words for the fault handler. Gives their count, 0 if none can be read. */
size_t frame_read(const struct frame *frame, uintptr_t address, uint32_t *to);
/* For a call of the scheduler's. All zeros if the frame has none. With `holds_back`, it sets that member. */
struct thread_header frame_read_header(const struct frame *frame, bool holds_back);
/* One of the scheduler's own variables. The running domain's memory may be out of reach afterwards. */
int64_t scheduler_read(uintptr_t address);
/* The interrupt that is being entered comes again. */
void interrupt_put_off(void);
struct space space_empty(void);
bool space_has_code_at(struct space space, uintptr_t address);

/* In the CPU's updates/, if it has caches. */
kernel_call call_code_sync;

/* In inspection/. */
int thread_count_paint(const struct thread *thread, uintptr_t address);

/* ---- The memory model ---- */

/* Of a capability to a domain. With an MPU that only maps, and call_stop() has one of its own. */
kernel_call call_domain;

/* ---- The devices ---- */

/* Makes the plan's changes to shared registers. With an MMU, before that is on. */
void devices_set_up(void);
/* The clock, the interrupt controller and the console. */
void devices_start(void);

#endif
