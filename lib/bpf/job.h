/* What the passes of one call share, and every reason for which one of them refuses. */
#ifndef BPF_JOB_H
#define BPF_JOB_H

#include <stdbool.h>

#include "bpf.h"

#define BPF_CHECKS(X)                                                                                        \
    X(SIZE, "a program is one or more whole slots of 8 bytes")                                               \
    X(LENGTH, "the program has too many instructions")                                                       \
    X(ENCODING, "this is not an instruction that a handler may use")                                         \
    X(REGISTER, "there is no such register")                                                                 \
    X(CALL, "a handler cannot call a function")                                                              \
    X(CONSTANT, "a 64-bit constant lacks its second slot")                                                   \
    X(FRAME_POINTER, "the frame pointer cannot be written")                                                  \
    X(BACKWARD, "a jump backward might never end")                                                           \
    X(JUMP_OUT, "a jump leads out of the program")                                                           \
    X(JUMP_INSIDE, "a jump leads into the middle of a 64-bit constant")                                      \
    X(END, "the program runs past its end")                                                                  \
    X(OPEN_TARGETS, "too many jumps are under way at once")                                                  \
    X(UNWRITTEN, "a register is read that might not have been written")                                      \
    X(MIXED, "a value is of different kinds on different paths")                                             \
    X(ARITHMETIC, "a pointer can only be moved by adding or subtracting")                                    \
    X(DIFFERENCE, "these pointers have no known distance")                                                   \
    X(COMPARISON, "this comparison could reveal an address")                                                 \
    X(RESULT, "the result is a pointer")                                                                     \
    X(NOT_POINTER, "an access goes through a number or NULL, and not a pointer")                             \
    X(BELOW, "an access might lie before the start of its memory")                                           \
    X(BEYOND, "an access might lie past the end of its memory")                                              \
    X(ALIGNMENT, "an access might not be aligned")                                                           \
    X(DEVICE_WIDTH, "a device takes accesses of at most 32 bits")                                            \
    X(DEVICE_ATOMIC, "a device takes no atomic operation")                                                   \
    X(LEAK, "a pointer may only be stored whole, at a fixed stack offset")                                   \
    X(STACK_READ, "the stack is read where it might not hold a number")                                      \
    X(COST, "the longest path costs more than is allowed")                                                   \
    X(ROOM, "the native code is larger than the room for it")

#define BPF_CHECK_NAME(name, reason) BPF_CHECK_##name,
enum bpf_check { BPF_CHECKS(BPF_CHECK_NAME) BPF_CHECK_COUNT };

struct bpf_job {
    const uint8_t *program;
    unsigned length, at;  /* in slots */
    unsigned stack_bytes; /* How deep the program reaches. */
    const struct bpf_terms *terms;
    struct bpf_workspace *workspace;
    struct bpf_outcome *outcome;
};

/* Returns `holds`. If it does not, the outcome names the check and the present instruction. */
bool bpf_require(struct bpf_job *job, enum bpf_check check, bool holds);
#define REQUIRE(job, check, holds) bpf_require(job, BPF_CHECK_##check, holds)

#ifdef BPF_CHECKS_CAN_BE_WAIVED
extern enum bpf_check bpf_waived_check; /* Tests take each check out in turn. */
#endif

static inline struct bpf_note *bpf_note(const struct bpf_job *job) { return &job->workspace->notes[job->at]; }

#endif
