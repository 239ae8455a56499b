/* The latest release goes first, which is as unfair to an equal as a policy can be. */
#include <patina/policy.h>

uint64_t patina_policy_rank(const patina_job_t *job) { return PATINA_RANK_LAST - 1 - job->release; }
