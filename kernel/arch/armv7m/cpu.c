/* The CPU's set-up, frames, and exceptions other than system calls and interrupts. */
#include "formed.h"
#include "registers.h"
#include <string.h>

enum {
    CCR_ALIGN_FRAMES = 1 << 9,
    CONTROL_UNPRIVILEGED = 1,
    SHCSR_FAULTS_ENABLED = 7 << 16,
    SHCSR_PENDING = 0xF << 12,
    THREAD_ID_REGISTER = 6,
    /* The compiler is never further ahead of its probes of a large frame than this. */
    PROBE_BYTES = 4096,
};

/* Bits of CFSR. */
enum {
    FETCH_REFUSED = 1 << 0,
    ACCESS_REFUSED = 1 << 1,
    FETCH_BUS_ERROR = 1 << 8,
    ANY_BUS_ERROR = 0xFF << 8,
    BUS_ADDRESS_VALID = 1 << 15,
    NOT_THUMB = 1 << 17,
    UNALIGNED = 1 << 24,
};

/* From and for entry.S. */
_Noreturn void component_fault(struct frame *frame);
_Noreturn void stack_fault(struct frame *frame, uintptr_t sp);
_Noreturn void kernel_fault(uintptr_t pc);

/* Floating-point state belongs to a frame, and moves only when another frame uses the FPU. */
struct frame *fpu_owner;

void cpu_init(void)
{
    *system_register(CCR) = CCR_ALIGN_FRAMES;
    *system_register(SHCSR) |= SHCSR_FAULTS_ENABLED;
    /* The CPU must never save the FPU by itself: it would do so later, to an address of a component's. */
    *system_register(FPCCR) = 0;
    __asm__ volatile("msr control, %0" : : "r"(CONTROL_UNPRIVILEGED));
    barrier();
}

void frame_prepare(struct frame *frame, uintptr_t entry)
{
    uint32_t *registers = frame_registers(frame);
    /* memset() would take a tenth of the step that starts a thread. */
    _Static_assert(offsetof(struct whole_frame, frame.status) % sizeof(uint64_t) == 0, "whole pairs");
    uint32_t *next = registers;
    __asm__ volatile(".rept %c2\n strd %1, %1, [%0], #8\n .endr"
                     : "+&r"(next)
                     : "r"(0), "i"(offsetof(struct whole_frame, frame.status) / sizeof(uint64_t))
                     : "memory");
    registers[THREAD_ID_REGISTER] = frame->thread->id;
    frame->sp = frame->stack;
    frame->pc = entry;
    frame->status = STATUS_THUMB;
}

void alarm_arm(uint64_t ticks) { timer_arm(handlers_cap_alarm(scheduler.alarm = ticks)); }

void frame_rewind(struct frame *frame) { frame->pc -= 2; }

void fpu_reset(struct frame *frame)
{
    if (!frame->fpu)
        return;
    if (fpu_owner == frame)
        fpu_owner = NULL;
    frame->fpu_enable = 0;
    frame->fpu->status = FPU_UNUSED;
}

static uint32_t take_fault_status(void) { return *system_register(CFSR) = *system_register(CFSR); }

/* The CPU does not say whether an access was a write. The instruction does, which it has just fetched. */
static bool is_store(const struct frame *frame)
{
    uint32_t first = *(const uint16_t *)frame->pc;
    if (first >= 0xE800)
        return !(first & 1 << 4);
    return first >> 12 == 5 ? (first >> 9 & 7) < 3 : !(first & 1 << 11);
}

static _Noreturn void access_refused(struct frame *frame, uintptr_t address)
{
    struct space space = frame->domain->own_space;
    bool write = is_store(frame);
    if (space_load(space, address, write))
        frame_restore(frame);
    if (write && address < frame->bottom && frame->sp - address <= PROBE_BYTES)
        fault_raise(frame, FAULT_STACK_OVERFLOW, address);
    if (write && (space_has_code_at(space, address | 1) || space_load(space, address, false)))
        fault_raise(frame, FAULT_WRITE_FORBIDDEN, address);
    fault_raise(frame, write ? FAULT_WRITE_UNMAPPED : FAULT_READ_UNMAPPED, address);
}

void component_fault(struct frame *frame)
{
    uintptr_t refused = *system_register(MMFAR), failed = *system_register(BFAR);
    uint32_t status = take_fault_status();
    if (HAS_HANDLERS && frame->domain->space.protection != frame->domain->own_space.protection)
        fault_raise(frame, FAULT_BUS, frame->pc); /* See blame_owner(). */
    if (status & ACCESS_REFUSED)
        access_refused(frame, refused);
    if (status & BUS_ADDRESS_VALID)
        fault_raise(frame, FAULT_BUS, failed);
    fault_raise(frame,
                status & (FETCH_REFUSED | FETCH_BUS_ERROR | NOT_THUMB) ? FAULT_EXECUTE
                : status & ANY_BUS_ERROR                               ? FAULT_BUS
                : status & UNALIGNED                                   ? FAULT_UNALIGNED
                : status                                               ? FAULT_INSTRUCTION
                                                                       : FAULT_BREAKPOINT,
                frame->pc);
}

/* The stack pointer has left the stack, and what the CPU saved there is lost. Whatever else the
 * component raised is void; an interrupt is somebody else's, and comes again. */
void stack_fault(struct frame *frame, uintptr_t sp)
{
    take_fault_status();
    *system_register(SHCSR) &= ~(uint32_t)SHCSR_PENDING;
    if (active_exception() >= SYSTICK_EXCEPTION)
        interrupt_put_off();
    frame->sp = frame->bottom + EXCEPTION_FRAME_BYTES;
    frame->lr = frame->pc = 0;
    frame->status = STATUS_THUMB;
    fault_raise(frame, FAULT_STACK_OVERFLOW, sp);
}

void kernel_fault(uintptr_t pc) { panic(NULL, FAULT_BUS, pc, pc); }
