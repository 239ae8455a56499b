/* The longest deadline first, which no built-in policy could be mistaken for. */
#include <patina/policy.h>

uint64_t patina_policy_rank(const patina_job_t *job) { return PATINA_RANK_LAST - job->deadline; }
