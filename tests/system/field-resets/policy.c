#include "orders.h"
#include <patina/policy.h>

/* Every thread has the best rank, so that none yields to the system's own by the policy's grace. */
uint64_t patina_policy_rank(const patina_job_t *job)
{
    if (job->deadline == POLICY_TRAPS)
        __builtin_trap();
    while (job->deadline == POLICY_SPINS)
        __asm__ volatile("");
    return 0;
}
