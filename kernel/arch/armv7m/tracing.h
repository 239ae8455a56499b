/* What kernel/trace/recorder.c needs from ARMv7-M. */
#ifndef KERNEL_ARCH_TRACING_H
#define KERNEL_ARCH_TRACING_H

#include "formed.h"

#define SEMIHOSTING_TRAP "bkpt 0xAB"

static inline const struct capability *capability_of(table_entry *entry)
{
    return &kernel_capabilities[*entry];
}

#endif
