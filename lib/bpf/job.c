#include "job.h"

#include <string.h>

#define REASON(name, reason) reason,
#define FITS(name, text)     _Static_assert(sizeof(text) <= sizeof(((struct bpf_outcome *)0)->reason), #name);

BPF_CHECKS(FITS)
static const char *const reasons[] = {BPF_CHECKS(REASON)};

bool bpf_require(struct bpf_job *job, enum bpf_check check, bool holds)
{
#ifdef BPF_CHECKS_CAN_BE_WAIVED
    holds |= check == bpf_waived_check;
#endif
    if (!holds) {
        job->outcome->refused_at = job->at;
        memcpy(job->outcome->reason, reasons[check], strlen(reasons[check]) + 1);
    }
    return holds;
}
