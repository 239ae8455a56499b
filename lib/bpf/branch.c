#include "branch.h"

static enum thumb_condition condition_of(enum bpf_relation relation, bool is_signed)
{
    static const uint8_t conditions[][2] = {
        [BPF_EQ] = {THUMB_EQ, THUMB_EQ},       [BPF_NE] = {THUMB_NE, THUMB_NE},
        [BPF_LT] = {THUMB_LO, THUMB_LT},       [BPF_GE] = {THUMB_HS, THUMB_GE},
        [BPF_GT] = {THUMB_HI, THUMB_GT},       [BPF_LE] = {THUMB_LS, THUMB_LE},
        [BPF_SOME_BIT] = {THUMB_NE, THUMB_NE},
    };
    return conditions[relation][is_signed];
}

static bool is_an_order(enum bpf_relation relation) { return relation >= BPF_LT && relation <= BPF_LE; }

static void test(struct bpf_emitter *emitter, unsigned left, struct thumb_operand right)
{
    bpf_operate(emitter, emitter->instruction.variant == BPF_SOME_BIT ? THUMB_AND : THUMB_SUB,
                THUMB_SET_FLAGS, THUMB_NONE, left, right);
}

/* After a subtraction in two parts the zero flag means nothing, so a > b is taken as b < a. */
static enum thumb_condition test_order(struct bpf_emitter *emitter)
{
    enum bpf_relation relation = emitter->instruction.variant;
    bool is_reversed = relation == BPF_GT || relation == BPF_LE,
         is_strict = relation == BPF_LT || relation == BPF_GT;
    enum bpf_side first = is_reversed ? BPF_RIGHT : BPF_LEFT, second = is_reversed ? BPF_LEFT : BPF_RIGHT;

    if (emitter->note->on_pointers) { /* By their distance, since a region may end where addresses wrap. */
        unsigned pointer = bpf_read_low(emitter, first);
        bpf_compare(emitter, pointer, bpf_low_operand(emitter, second));
        return is_strict ? THUMB_MI : THUMB_PL;
    }
    struct bpf_pair pair = bpf_read_pair(emitter, first);
    unsigned unused = bpf_scratch(emitter);
    bpf_compare(emitter, pair.low, bpf_low_operand(emitter, second));
    bpf_operate(emitter, THUMB_SBC, THUMB_SET_FLAGS, unused, pair.high, bpf_high_operand(emitter, second));
    return condition_of(is_strict ? BPF_LT : BPF_GE, emitter->instruction.is_signed);
}

/* Returns the condition on which to jump. If that is only whether `*zero_test` is 0, no flags are set. */
static enum thumb_condition set_flags(struct bpf_emitter *emitter, unsigned *zero_test)
{
    const struct bpf_instruction *instruction = &emitter->instruction;
    const struct bpf_note *note = emitter->note;
    enum bpf_relation relation = instruction->variant;

    if (is_an_order(relation) && (emitter->use.takes_both_halves || note->on_pointers))
        return test_order(emitter);
    if (emitter->use.takes_both_halves) {
        struct bpf_pair left = bpf_read_pair(emitter, BPF_LEFT);
        test(emitter, left.low, bpf_low_operand(emitter, BPF_RIGHT));
        struct thumb_operand high = bpf_high_operand(emitter, BPF_RIGHT);
        thumb_if(&emitter->out, THUMB_EQ, 1);
        test(emitter, left.high, high);
        return condition_of(relation, false);
    }
    unsigned left = bpf_read_low(emitter, BPF_LEFT);
    struct thumb_operand right = bpf_low_operand(emitter, BPF_RIGHT);
    if (relation <= BPF_NE && right.native == THUMB_NONE && !right.constant && left < 8 && note->is_near)
        *zero_test = left;
    else
        test(emitter, left, right);
    bool both_are_unsigned = instruction->is_wide && !(note->left_upper & note->right_upper & BPF_UPPER_SIGN);
    return condition_of(relation, instruction->is_signed && !both_are_unsigned);
}

static bool skips_something(const struct bpf_emitter *emitter)
{
    for (unsigned at = emitter->instruction.next; at < emitter->instruction.target; at++) {
        if (emitter->job->workspace->notes[at].is_reached)
            return true;
    }
    return false;
}

void bpf_emit_branch(struct bpf_emitter *emitter)
{
    uint32_t target = emitter->job->workspace->translating.address[emitter->instruction.target];
    unsigned zero_test = THUMB_NONE;

    if (!emitter->note->may_jump || !skips_something(emitter))
        return;
    enum thumb_condition condition = emitter->note->may_go_on ? set_flags(emitter, &zero_test) : THUMB_ALWAYS;
    bpf_end_instruction(emitter);
    if (zero_test == THUMB_NONE)
        thumb_branch(&emitter->out, condition, target, emitter->note->is_near);
    else
        thumb_branch_on_zero(&emitter->out, condition, zero_test, target);
}
