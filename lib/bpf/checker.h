#ifndef BPF_CHECKER_H
#define BPF_CHECKER_H

#include "job.h"

/* Proves a program of good form safe, and leaves in the notes what it found. */
bool bpf_check_safety(struct bpf_job *job);

#endif
