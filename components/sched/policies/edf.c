/* Earliest deadline first. */
#include <patina/policy.h>

uint64_t patina_policy_rank(const patina_job_t *job)
{
    patina_time_t due = job->release + job->deadline;
    return job->deadline == 0 || due < job->release ? PATINA_RANK_LAST : due;
}
