/* Earliest deadline first. */
#include <patina/policy.h>

uint64_t patina_policy_rank(const patina_job_t *job)
{
    patina_time_t due = job->release + job->deadline;
    return due > job->release ? due : PATINA_RANK_LAST; /* It has no deadline, or the sum has wrapped. */
}
