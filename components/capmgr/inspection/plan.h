#ifndef CAPMGR_INSPECTION_PLAN_H
#define CAPMGR_INSPECTION_PLAN_H

#include <stdint.h>

struct capmgr_inspection_plan {
    const uint32_t *quotas; /* in pages, by domain */
};

extern const struct capmgr_inspection_plan capmgr_inspection_plan;

#endif
