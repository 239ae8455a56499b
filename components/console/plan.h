/* What the composer tells the console. */
#ifndef CONSOLE_PLAN_H
#define CONSOLE_PLAN_H

#include "backlog.h"

struct console_plan {
    struct printer *const *printers; /* by domain; the system's parts share one */
    uint32_t domain_count;
    uintptr_t uart;
    uint32_t device; /* the id of its interrupt */
};

extern const struct console_plan console_plan;

#endif
