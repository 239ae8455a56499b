/* What the passes keep. A caller needs only its size. */
#ifndef BPF_WORKSPACE_H
#define BPF_WORKSPACE_H

#include <stdint.h>

#define BPF_MOST_INSTRUCTIONS 512 /* in slots of 8 bytes */
#define BPF_STACK_BYTES       256
#define BPF_MOST_OPEN_TARGETS 20 /* places ahead that jumps behind lead to */
#define BPF_MOST_SPILLS       8  /* values on the stack of which more is known than that they are numbers */
#define BPF_REGISTERS         11

/* A set, since paths join. */
enum bpf_kind {
    BPF_NUMBER = 1,
    BPF_TO_STACK = 2,
    BPF_TO_STATE = 4,
    BPF_TO_REGISTERS = 8,
    BPF_TO_OTHER = 16,
    BPF_UNWRITTEN = 32,
};

/* What the upper half is known to be. Both hold for a number below 2^31. */
enum bpf_upper { BPF_UPPER_ZERO = 1, BPF_UPPER_SIGN = 2 };

/*
 * A number, or a pointer's offset in its region. The lower half is one of `least`, `least` + 2^`step`, and so
 * on up to `least` + `span`. That may wrap past 2^32, so one range serves signed and unsigned numbers.
 */
struct bpf_value {
    uint32_t least, span;
    uint16_t origin; /* Values of one origin are copies of each other. See value.h. */
    uint8_t kind;
    uint8_t upper : 2, step : 2;
};

/* What holds on every path to one place. */
struct bpf_facts {
    struct bpf_value values[BPF_REGISTERS + BPF_MOST_SPILLS];
    struct bpf_spill {
        uint8_t word : 6, words : 2; /* Free while it has no words. */
    } spills[BPF_MOST_SPILLS];
    /* The last comparison of a masked value: that of this origin, under the mask, is at most `most`. */
    struct bpf_masked {
        uint32_t origin, mask, most;
    } masked;
    /* A bit for each byte of the stack that holds part of a number. A pointer's bytes have none, so to
     * forget a spill is always safe. */
    uint8_t readable[BPF_STACK_BYTES / 8];
};

/* What is proved of one instruction, for the translator to rely on. */
struct bpf_note {
    unsigned is_target : 1, is_second_slot : 1, is_reached : 1;
    unsigned may_jump : 1, may_go_on : 1, is_near : 1;
    unsigned on_device : 1, on_pointers : 1;
    unsigned left_upper : 2, right_upper : 2, result_upper : 2;
    unsigned right_is_below_32 : 1;
    unsigned left_origin : 16;
};

struct bpf_workspace {
    struct bpf_note notes[BPF_MOST_INSTRUCTIONS];
    union {
        struct {
            struct bpf_facts here, if_taken, ahead[BPF_MOST_OPEN_TARGETS];
            uint16_t
                targets[BPF_MOST_OPEN_TARGETS]; /* Of `ahead`. No jump leads to 0, which marks it free. */
        } checking;
        struct {
            uint32_t live[BPF_MOST_INSTRUCTIONS + 1]; /* The halves whose values are needed from here on. */
            uint32_t dearest_jump[BPF_MOST_INSTRUCTIONS]; /* The cost so far of a jump to here. */
            uint16_t address[BPF_MOST_INSTRUCTIONS + 1];  /* in halfwords */
        } translating;
    };
};

#endif
