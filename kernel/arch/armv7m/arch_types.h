/* The ARMv7-M shape of an address space and of a frame. entry.S loads runs of these members with
 * one instruction, so their order matters; offsets.c checks it. */
#ifndef KERNEL_ARCH_TYPES_H
#define KERNEL_ARCH_TYPES_H

#include <base/compiler.h>
#include <stdint.h>

#define PAGE_SIZE PATINA_PAGE_SIZE

#define FRAME_REGISTER_COUNT 15
#define REGISTERS_BELOW      12
#define STATUS_PADDED        (1u << 9)

/* A domain has seven regions: for code, for data, and five that are filled as it runs. The eighth is
 * the running frame's stack. */
#define DOMAIN_REGIONS    7
#define FIRST_FREE_REGION 2

/* The architecture never executes here, nor after a frame_rewind(). */
#define RECALL_ADDRESS 0xF0000000

#if HAS(MANY_CAPABILITIES)
typedef const uint16_t table_entry;
#else
typedef const uint8_t table_entry;
#endif

/* As the MPU takes it. */
struct region {
    uint32_t base, attributes;
};

struct protection {
    /* The CPU has no registers for the token and the thread pointer. They go here, to the domain's data. */
    uint32_t *thread_words;
    struct region regions[DOMAIN_REGIONS];
    uint32_t last_filled;
    const struct memory_map *map;
};

struct space {
    struct protection *protection;
};

static inline uintptr_t space_first_word(struct space space) { return (uintptr_t)space.protection; }

struct fpu_state {
    uint32_t registers[32];
    uint32_t status;
};

/* One thread's presence in one domain. Its r0 to r11 lie just below. While user code runs, the
 * kernel's stack pointer points here. */
struct frame {
    uint32_t ip, sp, lr, pc, status;

    struct frame *caller; /* null unless the thread is visiting here */
    struct domain *domain;
    uint32_t token;
    uintptr_t stack; /* the thread pointer */
    /* The CPU's exception frame may start from `bottom` to `bottom + room`. Below `sp` it always does. */
    uintptr_t bottom, room;
    struct region stack_region;
    uint32_t fpu_enable; /* CPACR: set only while the FPU holds this frame's registers */
    struct thread *thread;
    struct fpu_state *fpu;
#ifdef WITH_SEALED
    uintptr_t held_pc; /* see sealed/traps.c */
#endif
};

struct whole_frame {
    uint32_t registers[REGISTERS_BELOW];
    struct frame frame;
};

static inline uint32_t *frame_registers(struct frame *frame)
{
    return (uint32_t *)((uintptr_t)frame - REGISTERS_BELOW * sizeof(uint32_t));
}

/* The CPU skips a word if that aligns its exception frame. */
static inline uint32_t frame_stack_pointer(struct frame *frame)
{
    return frame->sp + (frame->status & STATUS_PADDED ? 4 : 0);
}

#endif
