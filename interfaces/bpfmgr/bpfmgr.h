/* The translator of handlers, as a component with `handlers` may call it. Devices go by their handle. */
#ifndef BPFMGR_H
#define BPFMGR_H

#include <patina.h>

/* Its error is here, since a call that fails brings nothing back. */
struct bpfmgr_verdict {
    int error;
    uint32_t state, cost, refused_at;
    char reason[sizeof((patina_handler_t *)0)->reason];
};

/* A piece of the device's next program. Gives the count that it has taken, which is 0 past the longest.
 * Offset 0 begins a program. The thread that began the one before then gets -EBUSY, here and from attach. */
int bpfmgr_write(uint32_t device, uint32_t offset, PATINA_PARTIAL PATINA_COUNT(length) const void *bytes,
                 size_t length);
/* `other` is 0 for none. */
int bpfmgr_attach(uint32_t device, uint32_t other, uint32_t size, PATINA_OUT struct bpfmgr_verdict *verdict);
int bpfmgr_detach(uint32_t device);
/* Detaches every handler that reaches the device. */
int bpfmgr_closing(uint32_t device);

#endif
