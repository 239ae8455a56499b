/* Deadline-monotonic: among threads of one priority, the shortest relative deadline runs. */
#include <patina/policy.h>

uint64_t patina_policy_rank(const patina_job_t *job)
{
    return job->deadline ? job->deadline : PATINA_RANK_LAST;
}
