#include "division.h"

/* n / d is (n * factor) >> (bits + shift), or where the factor was rounded down, that of n + 1. */
struct reciprocal {
    uint64_t factor;
    unsigned shift;
    bool is_rounded_down;
};

/* For a divisor that is no power of two. One way to round errs by at most 2^shift, which is little enough. */
static struct reciprocal reciprocal_of(uint32_t divisor, unsigned bits)
{
    struct reciprocal reciprocal = {.shift = 31 - (unsigned)__builtin_clz(divisor)};
    uint64_t rest = 1u << reciprocal.shift;

    for (unsigned bit = 0; bit < bits; bit++) {
        rest *= 2;
        reciprocal.factor = reciprocal.factor * 2 + (rest >= divisor);
        rest -= rest >= divisor ? divisor : 0;
    }
    reciprocal.is_rounded_down = divisor - rest > 1u << reciprocal.shift;
    reciprocal.factor += !reciprocal.is_rounded_down;
    return reciprocal;
}

static bool wants_remainder(const struct bpf_emitter *emitter)
{
    return emitter->instruction.operation == BPF_MOD;
}

static void move(struct bpf_emitter *emitter, unsigned to, struct thumb_operand operand)
{
    thumb_move(&emitter->out, THUMB_ANY_FLAGS, to, operand);
}

static void divide_by_constant(struct bpf_emitter *emitter, unsigned to, unsigned dividend, uint32_t divisor)
{
    if (!(divisor & (divisor - 1))) {
        if (wants_remainder(emitter))
            bpf_compute_word(emitter, THUMB_AND, to, dividend, thumb_constant(divisor - 1));
        else
            move(emitter, to, thumb_shifted(dividend, THUMB_LSR, (unsigned)__builtin_ctz(divisor)));
        return;
    }
    struct reciprocal reciprocal = reciprocal_of(divisor, 32);
    struct bpf_pair product = bpf_scratch_pair(emitter);

    move(emitter, product.low, thumb_constant((uint32_t)reciprocal.factor));
    if (reciprocal.is_rounded_down)
        move(emitter, product.high, thumb_constant(0));
    thumb_multiply(&emitter->out, reciprocal.is_rounded_down ? THUMB_UMLAL : THUMB_UMULL, product.low,
                   product.high, dividend, product.low);
    move(emitter, wants_remainder(emitter) ? product.high : to,
         thumb_shifted(product.high, THUMB_LSR, reciprocal.shift));
    if (wants_remainder(emitter)) {
        move(emitter, product.low, thumb_constant(divisor));
        thumb_multiply(&emitter->out, THUMB_MLS, dividend, to, product.high, product.low);
    }
}

/*
 * Newton's method brings z up towards 2^32 / d, until the error 2^32 - d * z lies from 0 to d. A test tries
 * that for every d. The quotient n * z >> 32 is then right or one short. With d = 0, z stays 0.
 */
static void divide_by_register(struct bpf_emitter *emitter, unsigned to, unsigned dividend, unsigned divisor)
{
    struct thumb *out = &emitter->out;
    unsigned estimate = bpf_scratch(emitter), rest = bpf_scratch(emitter), negated = bpf_scratch(emitter);

    thumb_unary(out, THUMB_CLZ, rest, divisor);
    move(emitter, estimate, thumb_constant(1));
    thumb_shift_by(out, THUMB_LSL, estimate, estimate, rest);
    bpf_compute_word(emitter, THUMB_RSB, negated, divisor, thumb_constant(0));
    for (unsigned step = 0; step < BPF_NEWTON_STEPS; step++) {
        thumb_multiply(out, THUMB_MLA, THUMB_NONE, rest, negated, estimate);
        thumb_multiply(out, THUMB_UMLAL, rest, estimate, estimate, rest);
    }
    thumb_multiply(out, THUMB_UMULL, rest, estimate, dividend, estimate);
    thumb_multiply(out, THUMB_MLA, dividend, rest, estimate, negated);
    if (wants_remainder(emitter)) {
        bpf_operate(emitter, THUMB_SUB, THUMB_SET_FLAGS, to, rest, thumb_register(divisor));
        thumb_if(out, THUMB_LO, 1);
        thumb_move(out, THUMB_KEEP_FLAGS, to, thumb_register(rest));
    } else {
        /* This carries if the rest is at least the divisor, unless that is 0. */
        bpf_operate(emitter, THUMB_ADD, THUMB_SET_FLAGS, THUMB_NONE, rest, thumb_register(negated));
        bpf_compute_word(emitter, THUMB_ADC, to, estimate, thumb_constant(0));
    }
}

static void negate_if_negative(struct bpf_emitter *emitter, unsigned to, unsigned from, unsigned sign)
{
    bpf_compute_word(emitter, THUMB_EOR, to, from, thumb_shifted(sign, THUMB_ASR, 31));
    bpf_compute_word(emitter, THUMB_SUB, to, to, thumb_shifted(sign, THUMB_ASR, 31));
}

static void divide_unsigned(struct bpf_emitter *emitter, unsigned to, unsigned dividend,
                            struct thumb_operand divisor)
{
    if (divisor.native == THUMB_NONE)
        divide_by_constant(emitter, to, dividend, divisor.constant);
    else
        divide_by_register(emitter, to, dividend, divisor.native);
}

void bpf_divide_word(struct bpf_emitter *emitter, unsigned to)
{
    unsigned dividend = bpf_read_low(emitter, BPF_LEFT);
    struct thumb_operand divisor = bpf_low_operand(emitter, BPF_RIGHT), size_of_divisor = divisor;
    unsigned alike = emitter->note->left_upper & emitter->note->right_upper;

    if (!emitter->instruction.is_signed || alike == (BPF_UPPER_ZERO | BPF_UPPER_SIGN)) {
        divide_unsigned(emitter, to, dividend, divisor);
        return;
    }
    unsigned size = bpf_scratch(emitter), sign = bpf_scratch(emitter);
    bool divisor_may_be_negative = divisor.native != THUMB_NONE || (int32_t)divisor.constant < 0;

    negate_if_negative(emitter, size, dividend, dividend);
    if (divisor.native != THUMB_NONE) {
        size_of_divisor = thumb_register(sign);
        negate_if_negative(emitter, sign, divisor.native, divisor.native);
    } else if (divisor_may_be_negative) {
        size_of_divisor = thumb_constant(-divisor.constant);
    }
    divide_unsigned(emitter, size, size, size_of_divisor);
    if (wants_remainder(emitter) || !divisor_may_be_negative)
        sign = dividend;
    else
        bpf_compute_word(emitter, THUMB_EOR, sign, dividend,
                         divisor.native == THUMB_NONE ? thumb_constant(UINT32_MAX) : divisor);
    bpf_compute_word(emitter, THUMB_EOR, size, size, thumb_shifted(sign, THUMB_ASR, 31));
    bpf_compute_word(emitter, THUMB_SUB, to, size, thumb_shifted(sign, THUMB_ASR, 31));
}

/* If `mask` is all ones. Otherwise it is 0. */
static void negate_pair_by(struct bpf_emitter *emitter, struct bpf_pair pair, unsigned mask)
{
    bpf_compute_word(emitter, THUMB_EOR, pair.low, pair.low, thumb_register(mask));
    bpf_compute_word(emitter, THUMB_EOR, pair.high, pair.high, thumb_register(mask));
    bpf_operate(emitter, THUMB_SUB, THUMB_SET_FLAGS, pair.low, pair.low, thumb_register(mask));
    bpf_compute_word(emitter, THUMB_SBC, pair.high, pair.high, thumb_register(mask));
}

static struct bpf_pair divide_pair_by_constant(struct bpf_emitter *emitter, struct bpf_pair number,
                                               uint32_t divisor)
{
    struct thumb *out = &emitter->out;
    struct reciprocal reciprocal = {
        .factor = UINT64_MAX, .shift = (unsigned)__builtin_ctz(divisor), .is_rounded_down = true};
    struct bpf_pair factor = bpf_scratch_pair(emitter), lower = bpf_scratch_pair(emitter),
                    upper = bpf_scratch_pair(emitter);

    if (divisor & (divisor - 1))
        reciprocal = reciprocal_of(divisor, 64);
    move(emitter, factor.low, thumb_constant((uint32_t)reciprocal.factor));
    move(emitter, factor.high, thumb_constant((uint32_t)(reciprocal.factor >> 32)));
    move(emitter, lower.low, reciprocal.is_rounded_down ? thumb_register(factor.low) : thumb_constant(0));
    move(emitter, upper.low, reciprocal.is_rounded_down ? thumb_register(factor.high) : thumb_constant(0));
    move(emitter, lower.high, thumb_constant(0));
    move(emitter, upper.high, thumb_constant(0));
    thumb_multiply(out, THUMB_UMLAL, lower.low, lower.high, number.low, factor.low);
    thumb_multiply(out, THUMB_UMAAL, lower.high, upper.low, number.high, factor.low);
    thumb_multiply(out, THUMB_UMLAL, lower.high, upper.high, number.low, factor.high);
    thumb_multiply(out, THUMB_UMAAL, upper.low, upper.high, number.high, factor.high);
    if (reciprocal.shift) {
        move(emitter, upper.low, thumb_shifted(upper.low, THUMB_LSR, reciprocal.shift));
        bpf_compute_word(emitter, THUMB_ORR, upper.low, upper.low,
                         thumb_shifted(upper.high, THUMB_LSL, 32 - reciprocal.shift));
        move(emitter, upper.high, thumb_shifted(upper.high, THUMB_LSR, reciprocal.shift));
    }
    if (wants_remainder(emitter)) {
        move(emitter, factor.low, thumb_constant(divisor));
        thumb_multiply(out, THUMB_MLS, number.low, upper.low, upper.low, factor.low);
        move(emitter, upper.high, thumb_constant(0));
    }
    return upper;
}

static void double_with_carry(struct bpf_emitter *emitter, unsigned native)
{
    bpf_operate(emitter, THUMB_ADC, THUMB_SET_FLAGS, native, native, thumb_register(native));
}

/* Long division. The quotient enters `number` from below as the dividend leaves it above. */
static struct bpf_pair divide_pair_bitwise(struct bpf_emitter *emitter, struct bpf_pair number,
                                           struct bpf_pair divisor, unsigned spare)
{
    struct thumb *out = &emitter->out;
    struct bpf_pair rest = bpf_scratch_pair(emitter);
    unsigned rounds = bpf_scratch(emitter);

    move(emitter, rest.low, thumb_constant(0));
    move(emitter, rest.high, thumb_constant(0));
    move(emitter, rounds, thumb_constant(64));
    struct thumb start = *out;
    bpf_operate(emitter, THUMB_ADD, THUMB_SET_FLAGS, number.low, number.low, thumb_register(number.low));
    double_with_carry(emitter, number.high);
    double_with_carry(emitter, rest.low);
    double_with_carry(emitter, rest.high);
    bpf_compare(emitter, rest.low, thumb_register(divisor.low));
    bpf_operate(emitter, THUMB_SBC, THUMB_SET_FLAGS, spare, rest.high, thumb_register(divisor.high));
    thumb_if(out, THUMB_HS, 3);
    bpf_operate(emitter, THUMB_SUB, THUMB_KEEP_FLAGS, rest.low, rest.low, thumb_register(divisor.low));
    thumb_move(out, THUMB_KEEP_FLAGS, rest.high, thumb_register(spare));
    bpf_operate(emitter, THUMB_ADD, THUMB_KEEP_FLAGS, number.low, number.low, thumb_constant(1));
    bpf_operate(emitter, THUMB_SUB, THUMB_SET_FLAGS, rounds, rounds, thumb_constant(1));
    thumb_branch(out, THUMB_NE, start.halfwords, true);
    out->instructions += 63 * (out->instructions - start.instructions);
    if (wants_remainder(emitter))
        return rest;
    bpf_operate(emitter, THUMB_ORR, THUMB_SET_FLAGS, spare, divisor.low, thumb_register(divisor.high));
    thumb_if(out, THUMB_EQ, 2);
    thumb_move(out, THUMB_KEEP_FLAGS, number.low, thumb_register(spare));
    thumb_move(out, THUMB_KEEP_FLAGS, number.high, thumb_register(spare));
    return number;
}

void bpf_divide_pair(struct bpf_emitter *emitter)
{
    const struct bpf_instruction *instruction = &emitter->instruction;
    bool is_constant =
        instruction->right == BPF_NONE && (instruction->is_signed || instruction->immediate > 0);
    struct bpf_pair number = bpf_destination_pair(emitter), divisor = {0}, result;
    unsigned sign = instruction->is_signed ? bpf_scratch(emitter) : THUMB_NONE;

    if (!is_constant) { /* First, since it may be the destination. */
        divisor = bpf_scratch_pair(emitter);
        bpf_copy_pair(emitter, divisor, BPF_RIGHT);
    }
    bpf_copy_pair(emitter, number, BPF_LEFT);
    if (instruction->is_signed) {
        move(emitter, sign, thumb_shifted(number.high, THUMB_ASR, 31));
        negate_pair_by(emitter, number, sign);
    }
    if (is_constant) {
        uint32_t immediate = (uint32_t)instruction->immediate;
        if (instruction->immediate < 0 && !wants_remainder(emitter))
            bpf_compute_word(emitter, THUMB_EOR, sign, sign, thumb_constant(UINT32_MAX));
        result =
            divide_pair_by_constant(emitter, number, instruction->immediate < 0 ? -immediate : immediate);
    } else {
        unsigned spare = bpf_scratch(emitter);
        if (instruction->is_signed) {
            move(emitter, spare, thumb_shifted(divisor.high, THUMB_ASR, 31));
            negate_pair_by(emitter, divisor, spare);
            if (!wants_remainder(emitter))
                bpf_compute_word(emitter, THUMB_EOR, sign, sign, thumb_register(spare));
        }
        result = divide_pair_bitwise(emitter, number, divisor, spare);
    }
    if (instruction->is_signed)
        negate_pair_by(emitter, result, sign);
    bpf_write_pair(emitter, result);
}
