/* Stops the scheduler. On a Cortex-M4 a breakpoint is a HardFault, in which the system then ends. */
#include <patina/policy.h>

uint64_t patina_policy_rank(const patina_job_t *job)
{
    __asm__ volatile("bkpt 0");
    return job->deadline;
}
