#include "halves.h"

#include <string.h>

#define NEVER_PLACED 2 /* So that a branch or an exit finds its scratch registers without borrowing. */
#define UNPLACED     UINT8_MAX

const uint8_t bpf_natives_in_order[BPF_NATIVES] = {0, 1, 2, 3, 12, 4, 5, 6, 7, 14, 8, 9, 10, 11};

static uint32_t halves_of(unsigned number, bool with_high)
{
    return number < BPF_FRAME_POINTER ? (with_high ? 3u : 1u) << bpf_low(number) : 0;
}

static bool upper_halves_matter(const struct bpf_instruction *instruction, const struct bpf_note *note)
{
    unsigned alike = note->left_upper & note->right_upper;

    switch (instruction->operation) {
    case BPF_RSH:
        return !(note->left_upper & BPF_UPPER_ZERO);
    case BPF_ARSH:
        return !(note->left_upper & BPF_UPPER_SIGN);
    case BPF_DIV:
    case BPF_MOD:
        return !(alike & BPF_UPPER_ZERO) || (instruction->is_signed && !(alike & BPF_UPPER_SIGN));
    case BPF_BRANCH:
        return !alike && !note->on_pointers;
    case BPF_STORE:
        return !note->on_pointers;
    default:
        return instruction->operation == BPF_SWAP || instruction->operation == BPF_ATOMIC;
    }
}

struct bpf_use bpf_use_of(const struct bpf_job *job, unsigned at, const struct bpf_instruction *instruction)
{
    const struct bpf_note *note = &job->workspace->notes[at];
    const uint32_t *live = job->workspace->translating.live;
    enum bpf_operation operation = instruction->operation;
    struct bpf_use use = {.live_after = (note->may_go_on ? live[instruction->next] : 0) |
                                        (note->may_jump ? live[instruction->target] : 0)};

    uint32_t wanted = use.live_after & halves_of(instruction->result, true);
    bool wants_high = wanted & ~halves_of(instruction->result, false);
    use.writes = wanted ? halves_of(instruction->result, wants_high) : 0;
    use.is_needed = operation == BPF_BRANCH ? note->may_jump && note->may_go_on
                                            : wanted || note->on_device || operation >= BPF_STORE;
    if (!use.is_needed)
        return use;
    use.takes_both_halves = instruction->is_wide &&
                            (upper_halves_matter(instruction, note) || (wants_high && !note->result_upper));

    bool left_is_address = operation >= BPF_LOAD && operation <= BPF_ATOMIC;
    bool right_is_count = operation == BPF_LSH || operation == BPF_RSH || operation == BPF_ARSH;
    use.reads = halves_of(instruction->left, use.takes_both_halves && !note->left_upper && !left_is_address) |
                halves_of(instruction->right, use.takes_both_halves && !note->right_upper && !right_is_count);
    if (bpf_compares_and_exchanges(instruction))
        use.reads |= halves_of(0, instruction->is_wide);
    return use;
}

/* Short code reads all its operands before it writes, so its result may take the place of one that dies. */
static bool writes_last(const struct bpf_instruction *instruction, const struct bpf_use *use)
{
    return !use->takes_both_halves && !(use->writes & (use->writes - 1)) &&
           instruction->operation != BPF_ATOMIC;
}

static void mark_conflicts(uint32_t conflicts[BPF_HALVES], uint32_t some, uint32_t others)
{
    for (unsigned half = 0; half < BPF_HALVES; half++)
        conflicts[half] |= (some >> half & 1 ? others : 0) | (others >> half & 1 ? some : 0);
}

static void find_live_halves(const struct bpf_job *job, uint32_t conflicts[BPF_HALVES])
{
    uint32_t *live = job->workspace->translating.live;

    for (unsigned at = job->length; at-- > 0;) {
        if (!job->workspace->notes[at].is_reached)
            continue;
        struct bpf_instruction instruction = bpf_decode(job, at);
        struct bpf_use use = bpf_use_of(job, at, &instruction);
        live[at] = use.reads | (use.live_after & ~use.writes);
        mark_conflicts(conflicts, use.writes,
                       use.writes | use.live_after | (writes_last(&instruction, &use) ? 0 : use.reads));
    }
    mark_conflicts(conflicts, live[0], live[0]);
}

static void place(struct bpf_places *places, unsigned half, uint32_t conflicts)
{
    uint32_t taken = 0;

    for (unsigned other = 0; other < BPF_HALVES; other++) {
        if (conflicts >> other & 1 && places->of[other] < BPF_FIRST_IN_FRAME)
            taken |= 1u << places->of[other];
    }
    for (unsigned i = 0; i < BPF_NATIVES - NEVER_PLACED; i++) {
        if (!(taken >> bpf_natives_in_order[i] & 1)) {
            places->of[half] = bpf_natives_in_order[i];
            return;
        }
    }
    places->of[half] = (uint8_t)(BPF_FIRST_IN_FRAME + places->frame_words++);
}

void bpf_place_halves(const struct bpf_job *job, struct bpf_places *places)
{
    uint32_t conflicts[BPF_HALVES] = {0};

    memset(&job->workspace->translating, 0, sizeof job->workspace->translating);
    find_live_halves(job, conflicts);
    memset(places->of, UNPLACED, sizeof places->of);
    places->frame_words = 0;
    for (unsigned argument = 0; argument < 3; argument++) {
        if (job->workspace->translating.live[0] >> bpf_low(argument + 1) & 1)
            places->of[bpf_low(argument + 1)] = (uint8_t)argument;
    }
    /* Lower halves are the busier, and choose first. */
    for (unsigned is_high = 0; is_high < 2; is_high++) {
        for (unsigned half = is_high; half < BPF_HALVES; half += 2) {
            if (places->of[half] == UNPLACED)
                place(places, half, conflicts[half]);
        }
    }
}
