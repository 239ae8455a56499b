/* The kernel's calls for the translator of eBPF handlers, which it trusts as itself. */
#ifndef KERNEL_HANDLERS_ABI_H
#define KERNEL_HANDLERS_ABI_H

#define HANDLER_INDEX_SHIFT 8 /* The first word of a call has the operation, and then the handler. */
#define HANDLER_WRITE_BYTES 16

enum handler_operation {
    HANDLER_WRITE,  /* (offset, four words): into the bank of code that does not run */
    HANDLER_ATTACH, /* (registers, state, other registers), as the kernel sees them: that bank now runs */
    HANDLER_DETACH,
};

#endif
