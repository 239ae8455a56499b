/* Asynchronous aborts. */
#ifndef KERNEL_ARCH_LATE_ABORT_H
#define KERNEL_ARCH_LATE_ABORT_H

#include "objects.h"

/* The frame that was last entered in a domain with DOMAIN_DRIVES. entry.S keeps it. */
extern struct frame *last_driver;

#endif
