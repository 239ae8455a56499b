/* What a sealed component does for itself, since no manager may. docs/sealed.md gives the reasons. */
#ifndef KERNEL_SEAL_H
#define KERNEL_SEAL_H

/* Of SLOT_SEAL. */
enum seal_operation {
    SEAL_READY,     /* Its patina_init() is over, so its gate may be opened. */
    SEAL_SET_STACK, /* (place among its threads, thread pointer, bottom): ends that thread, which can then be
                     * started once. With a pointer of 0 it cannot. */
    SEAL_SET_PAGE,  /* (address among its own pages, ACCESS_WRITE or 0) */
};

/* In place of an enum domain_state, while it is closed: ends one more of the last run's frames. It gives
 * -EAGAIN until none is left, and only then can the domain be gated again. */
#define DOMAIN_SWEEP 3

#endif
