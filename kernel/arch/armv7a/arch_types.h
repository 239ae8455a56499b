/* The ARMv7-A shape of an address space and of a frame. entry.S loads runs of these members with
 * one instruction, so their order matters; offsets.c checks it. */
#ifndef KERNEL_ARCH_TYPES_H
#define KERNEL_ARCH_TYPES_H

#include <stdint.h>

#define PAGE_SIZE         4096
#define SPACE_ROOT_BYTES  16384
#define SPACE_TABLE_BYTES 1024
#define SPACE_TABLE_SPAN  0x100000

#define FRAME_REGISTER_COUNT 15

/* No component can execute here. It stays so after a frame_rewind(). */
#define RECALL_ADDRESS (USER_START - PAGE_SIZE)

typedef struct capability table_entry;

/* Of a space that needs no table of its own: a resident manager's, or the empty one. */
#define ANY_ASID 0
/* The ARM domains, less the kernel's and the one that all other components have in turn. */
#define RESIDENT_LIMIT 14

/* The values of an address-space switch, in the order in which it uses them. */
struct space {
    uint32_t access; /* DACR */
    uint32_t kernel_table, asid, table;
    struct frame **last_entered; /* `last_driver`, or a word that nothing reads */
};

static inline uintptr_t space_first_word(struct space space) { return space.access; }

struct fpu_state {
    uint64_t registers[32];
    uint32_t status;
};

struct fpu_handover {
    uint32_t saved[4];   /* r0 to r3, while entry.S hands the FPU over */
    struct frame *owner; /* whose registers the FPU holds */
};

/* One thread's presence in one domain. Its r0 to r14 lie just below. While user code runs, the
 * kernel's stack pointer points here. */
struct frame {
    uint32_t pc, status;

    /* What running in this frame takes. */
    struct domain *domain;
    uint32_t fpu_enable; /* FPEXC: set only while the FPU holds this frame's registers */
    uint32_t token;
    uintptr_t thread_pointer;
    uintptr_t stack, link; /* sp and lr on entry; the latter is 0 */

    struct capability *slots; /* copied from the domain */
    uint32_t slot_count;
    struct thread *thread;
    struct frame *caller; /* null unless the thread is visiting here */
    struct fpu_state *fpu;
    void (*call_path)(void); /* where its system calls begin */
#ifdef WITH_SEALED
    uintptr_t held_pc; /* see sealed/traps.c */
#endif
};

static inline uint32_t *frame_registers(struct frame *frame)
{
    return (uint32_t *)((uintptr_t)frame - FRAME_REGISTER_COUNT * sizeof(uint32_t));
}

static inline uint32_t frame_stack_pointer(struct frame *frame) { return frame_registers(frame)[13]; }

#endif
