/* Why a thread enters the fault handler. An address comes with the cause. */
#ifndef KERNEL_FAULT_CAUSE_H
#define KERNEL_FAULT_CAUSE_H

enum fault_cause {
    /* These five are no mistake of the code that was running. */
    FAULT_GATE, /* The "address" is the number of the gated domain. */
    FAULT_CLOSED,
    FAULT_RECALLED,
    FAULT_CAME_HOME,
    FAULT_BARRED, /* The "address" is the id of the thread that has the preemption lock. */

    FAULT_READ_UNMAPPED,
    FAULT_WRITE_UNMAPPED,
    FAULT_READ_FORBIDDEN,
    FAULT_WRITE_FORBIDDEN,
    FAULT_EXECUTE,
    FAULT_UNALIGNED,
    FAULT_BUS,
    FAULT_INSTRUCTION,
    FAULT_BREAKPOINT,
    FAULT_ABORT,
    FAULT_STACK_OVERFLOW,

    /* The handler finds these two by itself. */
    FAULT_WATCHDOG,
    FAULT_HUNG,
};

/* Words that the address completes. */
static inline const char *fault_cause_text(enum fault_cause cause)
{
    switch (cause) {
    case FAULT_READ_UNMAPPED:
        return "read from unmapped address ";
    case FAULT_WRITE_UNMAPPED:
        return "write to unmapped address ";
    case FAULT_READ_FORBIDDEN:
        return "read from protected address ";
    case FAULT_WRITE_FORBIDDEN:
        return "write to read-only or protected address ";
    case FAULT_EXECUTE:
        return "jump to non-executable address ";
    case FAULT_UNALIGNED:
        return "unaligned access to ";
    case FAULT_BUS:
        return "bus error near ";
    case FAULT_INSTRUCTION:
        return "undefined instruction or trap at ";
    case FAULT_BREAKPOINT:
        return "breakpoint at ";
    case FAULT_ABORT:
        return "abort or failed assertion at ";
    case FAULT_STACK_OVERFLOW:
        return "stack overflow at ";
#ifdef WITH_HANGS
    case FAULT_HUNG:
        return "hung past its grace at ";
#endif
    default:
        return "stopped at ";
    }
}

#endif
