/* What the composer tells a sealed component's library beyond <component/plan.h>. */
#ifndef COMPONENT_SEALED_PLAN_H
#define COMPONENT_SEALED_PLAN_H

#include <stdint.h>

struct span {
    uintptr_t start, end;
};

extern const struct sealed_runtime_plan {
    struct span pages; /* its quota, with room for guards */
    uint32_t quota, guard_pages;
    uint8_t *uses;     /* these two by page */
    uint32_t *lengths; /* of the allocation that begins there */
    uint32_t lock_count;
    struct {
        const struct span *each;
        uint32_t count;
    } shared; /* where a manager may say that a ring, a region or a device lies */
} patina_runtime_sealed_plan;

#endif
