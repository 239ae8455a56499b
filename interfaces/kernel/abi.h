/* The system-call interface. Internal: it changes with the release.
 *
 * Every system call names a capability by its slot in the caller's table, and carries up to six
 * words. A slot that holds nothing answers -EPERM. C, assembly and the composer all read the
 * plain numbers of this file. */
#ifndef KERNEL_ABI_H
#define KERNEL_ABI_H

/* Every domain has these. */
#define SLOT_RETURN 0
#define SLOT_CLOCK  1
#define SLOT_ABORT  2
/* The scheduler has nowhere to return to. For it, that slot reads the timer. */
#define SLOT_TICKS 0
/* It dispatches by this number: (result, result, the thread's slot, the level above which appointments hold).
 */
#define SLOT_DISPATCH 0xFFFFFFFF
/* The root domain starts with these, and gives each to one part. */
#define SLOT_ALARM            3
#define SLOT_INTERRUPTS       4
#define SLOT_IDLE             5
#define SLOT_PREEMPTION_POINT 6
#define SLOT_FAULT            7
#define SLOT_POWER            8
/* This one it gives to each driver of a bus master. */
#define SLOT_DMA_SYNC 9
/* These it keeps until the system is built, and then drops. */
#define SLOT_UNTYPED    10
#define SLOT_IMAGE      11
#define SLOT_RAM        12
#define SLOT_DEVICES    13
#define SLOT_OWN_DOMAIN 14
/* In other domains these numbers are free for what the kernel gives to a few. */
#define SLOT_SEAL 10 /* <kernel/seal.h> */
#define SLOT_CODE_SYNC                                                                                       \
    11 /* (address): after writing so many bytes of code there; then (0) before any runs                     \
        */
#define CODE_SYNC_BYTES 1024
#define SLOT_HANDLERS   12 /* <kernel/handlers.h> */
/* The composer numbers the rest. */
#define SLOT_FIRST_FREE 15

/* A domain's number is the token of its invocations. Servers have lower numbers than clients. */
#define DOMAIN_ROOT  1 /* the one that the kernel starts */
#define DOMAIN_LIMIT 256

/* With an MMU: virtual addresses outside this range are the kernel's. */
#define USER_START 0x40000000
#define USER_END   0xE0000000

/* Upper bounds on what each object takes from untyped memory. */
#define DOMAIN_BYTES     80
#define CAPABILITY_BYTES 16
#define THREAD_BYTES     24 /* and a pointer for each domain */
#define FRAME_BYTES      120
#define FPU_BYTES        264

#define ACCESS_READ     1
#define ACCESS_WRITE    2
#define ACCESS_EXECUTE  4
#define ACCESS_UNCACHED 8

#define DOMAIN_HAS_FPU     1
#define DOMAIN_IS_VITAL    2  /* nothing survives a fault in it */
#define DOMAIN_DRIVES      4  /* a device may refuse its writes */
#define DOMAIN_IS_RESIDENT 8  /* With an MMU: its addresses are its own in every address space. */
#define DOMAIN_WRITES_CODE 16 /* With an MMU: it gets SLOT_CODE_SYNC. */

/* What a capability to a domain allows. */
#define RIGHT_BUILD  1 /* fill its capability table, and map anywhere */
#define RIGHT_WINDOW 2 /* map and unmap data in its window */
#define RIGHT_STOP   4 /* open and close it */

#define INTERRUPT_NONE      1023
#define INTERRUPT_ALARM     1022
#define INTERRUPT_BUS_ERROR 1024 /* plus the number of the domain that it is charged to */
#define INTERRUPT_ANSWERED  2048 /* plus a device's: the thread that was appointed has run since */

#define APPOINTMENT_LEVEL_SHIFT 16

#ifndef __ASSEMBLER__
#include <stdint.h>

/* The first word of a call picks the operation. Slots among the arguments are the caller's own. */

enum untyped_operation {
    UNTYPED_DOMAIN, /* (new slot, number, slot count, DOMAIN_ flags, thread entry) */
    UNTYPED_THREAD, /* (new slot, home domain) */
    UNTYPED_FRAME,  /* (thread, domain, stack): lets the thread visit the domain */
    UNTYPED_TABLE,  /* (domain, address): makes sure that the address can be mapped */
};

enum domain_operation {
    DOMAIN_MAP,        /* (address, memory, physical address, ACCESS_ flags) */
    DOMAIN_UNMAP,      /* (address) */
    DOMAIN_SET_STATE,  /* (enum domain_state) */
    DOMAIN_SET_WINDOW, /* (start, end) */
    DOMAIN_GRANT,      /* (its slot, source, enum grant, word, word) */
    DOMAIN_DROP,       /* (its slot) */
    DOMAIN_SCHEDULES,  /* (interrupt entry, stack): makes it the scheduler */
    DOMAIN_HANDLES,    /* (entry): makes it the handler of faults */
};

enum domain_state {
    DOMAIN_OPEN,
    DOMAIN_GATED,  /* an invocation raises FAULT_GATE, unless it is by GRANT_PAST_GATE */
    DOMAIN_CLOSED, /* gated, and any thread that would run in it raises FAULT_CLOSED */
};

/* What a grant makes of its source. */
enum grant {
    GRANT_COPY,
    GRANT_RIGHTS,    /* of a domain: (RIGHT_ flags) */
    GRANT_RANGE,     /* of memory: (start, end) */
    GRANT_DISPATCH,  /* of a thread: calling it resumes the thread, with two result words */
    GRANT_INVOKE,    /* of a domain: (entry); four words of arguments */
    GRANT_WIDE,      /* the same, with six */
    GRANT_PAST_GATE, /* the same, with four */
};

enum thread_operation {
    THREAD_SET_STACK,    /* (thread pointer, the stack's bottom or 0) */
    THREAD_START,        /* (id): at its home's thread entry */
    THREAD_RECALL,       /* makes it raise FAULT_RECALLED at home; 1 if it is there now */
    THREAD_IS_INSIDE,    /* (domain number) */
    THREAD_UNWIND,       /* out of the fault handler and the faulted domain, whose number it gives;
                          * 0 if that is its home */
    THREAD_REWIND,       /* when resumed it repeats its call to the scheduler */
    THREAD_TRAP_AT_HOME, /* 1 if it is there now; else it raises FAULT_CAME_HOME when it is */
    THREAD_CALLEE, /* 0 at home; the number of the domain that it has called from there; DOMAIN_LIMIT further
                      on */
    THREAD_BAR,    /* (domain number): 1 if it has a preemption lock there. Others then raise FAULT_BARRED. */
    THREAD_UNBAR,  /* (domain number, whether a thread is held back) */
    THREAD_COUNT_PAINT, /* (address): the bytes of STACK_PAINT from there in its home, up to a few words.
                         * Only with the extension `inspection`. */
    /* (interrupt and level, budget, slice, lead, running rank): has this waiting thread
     * answer the device's next. The last four are 0, or addresses of the scheduler's 64-bit variables: two
     * limits in ticks on how long it then runs, and two times in nanoseconds that decide within a level. Only
     * with the extension `appointments`. */
    THREAD_APPOINT,
};

/* Each ends the appointment for that interrupt's device. The first two act on its later interrupts too. */
enum interrupt_operation {
    INTERRUPT_MASK,
    INTERRUPT_UNMASK, /* The kernel masks an interrupt again as it delivers it. */
    INTERRUPT_SET_EDGE,
    INTERRUPT_CANCEL,
};

/* For the fault handler. Depth 0 is the frame that faulted, 1 its caller, and so on. */
enum fault_operation {
    FAULT_RETRY,     /* repeats the invocation that met a gate */
    FAULT_RESUME,    /* goes on where it trapped */
    FAULT_REGISTER,  /* (depth, enum fault_register); the value is the second result word */
    FAULT_FIND_CODE, /* (depth, address): looks at FAULT_SCAN_WORDS words. Gives the offset of the
                      * first that points at code, and that word; or -ENOENT; or -EFAULT. */
    /* In a system that guards against hangs, the handler can ask the last two and this of a thread's
     * capability. Depth 0 is then its innermost frame in a domain whose number is at least the fourth word.
     */
    FAULT_MARK_VISIT, /* (domain number): gives an enum visit */
};

enum visit { VISIT_NONE, VISIT_NEW, VISIT_SAME /* as at the last mark */ };

enum power_operation {
    POWER_OFF, /* (status). <kernel/resets.h> has the others. */
};

/* What a thread pointer points at. */
struct thread_header {
    uint32_t id;
    uint16_t preemption_locks;
    uint16_t holds_back; /* set by THREAD_UNBAR */
};

/* Where the use of stacks is measured, the library fills each with this. */
#define STACK_PAINT 0xA5C3A5C3u

#define FAULT_SCAN_WORDS  8
#define FAULT_DEPTH_LIMIT 8

enum fault_register {
    REGISTER_SP = 13,
    REGISTER_LR,
    REGISTER_PC,
    REGISTER_STATUS,
    REGISTER_STACK_TOP,
    REGISTER_DOMAIN,
    REGISTER_THREAD, /* its id; only of a thread's capability */
};

#endif
#endif
