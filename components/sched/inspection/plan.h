#ifndef SCHED_INSPECTION_PLAN_H
#define SCHED_INSPECTION_PLAN_H

#include <stdint.h>

struct sched_inspection_plan {
    const uintptr_t *main_stack_bottoms; /* by domain */
};

extern const struct sched_inspection_plan sched_inspection_plan;

#endif
