/* What kernel/trace/recorder.c needs from ARMv7-A. */
#ifndef KERNEL_ARCH_TRACING_H
#define KERNEL_ARCH_TRACING_H

#include "platform.h"

#define SEMIHOSTING_TRAP "svc 0x123456"

static inline const struct capability *capability_of(const table_entry *entry) { return entry; }

#endif
