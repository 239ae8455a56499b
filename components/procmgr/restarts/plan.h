#ifndef PROCMGR_RESTARTS_PLAN_H
#define PROCMGR_RESTARTS_PLAN_H

#include <stdbool.h>

struct procmgr_restarts_plan {
    const bool *allowed; /* [caller * domain_count + domain] */
};

extern const struct procmgr_restarts_plan procmgr_restarts_plan;

#endif
