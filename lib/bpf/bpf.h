/* Checks an eBPF program and translates it to Thumb-2. docs/handler-programs.md says what it accepts. */
#ifndef BPF_H
#define BPF_H

#include <stddef.h>
#include <stdint.h>

#include "workspace.h" /* It defines BPF_MOST_INSTRUCTIONS, BPF_STACK_BYTES and struct bpf_workspace. */

/* The most that translated code takes below the sp that it is called with: the program's stack, 9 saved
 * registers, 8 halves of eBPF registers, and 11 registers that one instruction borrows. */
#define BPF_NATIVE_STACK_BYTES (BPF_STACK_BYTES + 4 * (9 + 8 + 11))

struct bpf_terms {
    uint32_t registers_bytes, state_bytes;
    uint32_t other_bytes; /* 0: the third argument is NULL. */
    uint32_t most_cost;
};

struct bpf_outcome {
    uint32_t cost; /* Native instructions on the longest path. An IT counts, and so does what it skips. */
    uint32_t code_bytes;
    uint32_t refused_at; /* In slots of 8 bytes. */
    char reason[64];
};

/*
 * Makes `int handler(volatile void *registers, void *state, volatile void *other)`, which is entered at
 * code[0] and runs at any address. Nobody may change `program` meanwhile. The workspace may hold anything.
 *
 *   -ENOEXEC  it is malformed or too long, might be unsafe, or might not end
 *   -E2BIG    it is past `most_cost` or `room_bytes`; `cost` and `code_bytes` say what it needs
 *
 * A refusal leaves `code` as it was.
 */
int bpf_translate(const void *program, size_t size, const struct bpf_terms *terms, uint16_t *code,
                  size_t room_bytes, struct bpf_workspace *workspace, struct bpf_outcome *outcome);

#endif
