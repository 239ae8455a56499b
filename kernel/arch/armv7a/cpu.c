/* The CPU's set-up, frames, and exceptions other than system calls and interrupts. */
#include "mmu.h"
#include "plan.h"
#include "platform.h"
#include "registers.h"
#include <string.h>

enum {
    ACTLR_BROADCAST = 1 << 0,
    ACTLR_L2_PREFETCH = 1 << 1,
    ACTLR_L1_PREFETCH = 1 << 2,
    ACTLR_SMP = 1 << 6,
    DIAGNOSTIC_NO_READ_ALLOCATE = 1 << 22,
    CPACR_FPU = 0xF << 20,
    PMCR_ENABLE = 1,
    CYCLE_COUNTER = 31,
    THREAD_ID_REGISTER = 6,
};

/* Fault status codes. */
enum {
    FSR_ALIGNMENT = 0x01,
    FSR_DEBUG = 0x02,
    FSR_NO_SECTION = 0x05,
    FSR_NO_PAGE = 0x07,
    FSR_OTHER_DOMAINS_PAGE = 0x0B,
    FSR_SECTION_PERMISSION = 0x0D,
    FSR_PAGE_PERMISSION = 0x0F,
    FSR_WRITE = 0x800,
};

/* From and for entry.S. */
_Noreturn void undefined_instruction(struct frame *frame);
_Noreturn void prefetch_abort(struct frame *frame);
_Noreturn void data_abort(struct frame *frame);

/* Floating-point state belongs to a frame, not to a thread, and moves only when another frame uses
 * the FPU. So a call needs no code to keep it or to hide it. */
struct fpu_handover fpu_handover;

/* Owns the FPU when no frame does, so that there is always a place to save it to. Nothing reads that. */
static struct fpu_state discarded;
static struct frame nobody = {.fpu = &discarded};

void cpu_init(void)
{
    /* Without SMP, shareable memory is uncached even on one core. */
    WRITE_REGISTER(ACTLR, ACTLR_SMP | ACTLR_BROADCAST | ACTLR_L1_PREFETCH | ACTLR_L2_PREFETCH);
    /* Erratum 845369 needs a second coherent master, which a design on the FPGA's ACP port is. */
    WRITE_REGISTER(DIAGNOSTIC, READ_REGISTER(DIAGNOSTIC) | DIAGNOSTIC_NO_READ_ALLOCATE);
    WRITE_REGISTER(CPACR, CPACR_FPU);
    fpu_handover.owner = &nobody;
    /* The ThumbEE handler base and the counters would be channels between components. */
    WRITE_REGISTER(TEECR, 1);
    WRITE_REGISTER(PMUSERENR, (uint32_t)kernel_plan.opens_cycle_counter);
    if (kernel_plan.opens_cycle_counter) {
        WRITE_REGISTER(PMCR, PMCR_ENABLE);
        WRITE_REGISTER(PMCNTENSET, 1u << CYCLE_COUNTER);
    }
    mmu_init();
}

void frame_prepare(struct frame *frame, uintptr_t entry)
{
    uint32_t *registers = frame_registers(frame);
    memset(registers, 0, FRAME_REGISTER_COUNT * sizeof *registers);
    registers[THREAD_ID_REGISTER] = frame->thread->id;
    registers[REGISTER_SP] = frame->stack;
    frame->pc = entry;
    frame->status = STATUS_COMPONENT;
}

/* The kernel never touches a stack, so any will do. */
bool frame_set_stack(struct frame *frame, uintptr_t pointer, uintptr_t)
{
    frame->stack = frame->thread_pointer = pointer;
    return true;
}

/* Until it is acknowledged, it stays pending. */
void interrupt_put_off(void) {}

/* With the scheduler's own rights. If those do not suffice, that is a panic, like any fault of its own. */
int64_t scheduler_read(uintptr_t address)
{
    uint32_t low, high;
    WRITE_REGISTER(DACR, scheduler.access);
    instruction_barrier();
    __asm__ volatile("ldrt %0, [%2], #4\n ldrt %1, [%2]" : "=&r"(low), "=&r"(high), "+r"(address));
    return (int64_t)((uint64_t)high << 32 | low);
}

void frame_rewind(struct frame *frame) { frame->pc -= frame->status & STATUS_THUMB ? 2 : 4; }

void fpu_reset(struct frame *frame)
{
    if (!frame->fpu)
        return;
    if (fpu_handover.owner == frame)
        fpu_handover.owner = &nobody;
    frame->fpu_enable = 0;
    memset(frame->fpu, 0, sizeof *frame->fpu);
}

/* If the kernel itself was running, `frame` is merely the place where pc and status were saved. */
static bool in_kernel(const struct frame *frame) { return (frame->status & MODE_MASK) != MODE_USER; }

static _Noreturn void exception(struct frame *frame, enum fault_cause cause, uintptr_t address)
{
    if (in_kernel(frame))
        panic(NULL, cause, address, frame->pc);
    fault_raise(frame, cause, address);
}

void undefined_instruction(struct frame *frame)
{
    if (frame->status & STATUS_THUMB)
        frame->pc += 2;
    exception(frame, FAULT_INSTRUCTION, frame->pc);
}

void prefetch_abort(struct frame *frame)
{
    /* See bus_error_take(). */
    if (!in_kernel(frame) && frame->domain->space.access != frame->domain->own_space.access)
        fault_raise(frame, FAULT_BUS, frame->pc);
    bool breakpoint = (READ_REGISTER(IFSR) & FSR_CODE) == FSR_DEBUG;
    exception(frame, breakpoint ? FAULT_BREAKPOINT : FAULT_EXECUTE, frame->pc);
}

void data_abort(struct frame *frame)
{
    uint32_t status = READ_REGISTER(DFSR), address = READ_REGISTER(DFAR);
    bool write = status & FSR_WRITE;
    switch (status & FSR_CODE) {
    case FSR_ALIGNMENT:
        exception(frame, FAULT_UNALIGNED, address);
    case FSR_NO_SECTION:
    case FSR_NO_PAGE:
    case FSR_OTHER_DOMAINS_PAGE:
        exception(frame, write ? FAULT_WRITE_UNMAPPED : FAULT_READ_UNMAPPED, address);
    case FSR_SECTION_PERMISSION:
    case FSR_PAGE_PERMISSION:
        exception(frame, write ? FAULT_WRITE_FORBIDDEN : FAULT_READ_FORBIDDEN, address);
    default:
        /* The abort may be asynchronous, and then has no data address. */
        exception(frame, FAULT_BUS, frame->pc);
    }
}
