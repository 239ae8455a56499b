#include "arithmetic.h"

#include "division.h"

static enum thumb_shift shift_of(enum bpf_operation operation)
{
    return operation == BPF_LSH ? THUMB_LSL : operation == BPF_RSH ? THUMB_LSR : THUMB_ASR;
}

static void move(struct bpf_emitter *emitter, unsigned to, struct thumb_operand operand)
{
    thumb_move(&emitter->out, THUMB_ANY_FLAGS, to, operand);
}

/* A word shifted by up to 63. */
static struct thumb_operand far_shifted(unsigned native, enum thumb_shift shift, unsigned amount)
{
    if (amount < 32)
        return thumb_shifted(native, shift, amount);
    return shift == THUMB_ASR ? thumb_shifted(native, shift, 31) : thumb_constant(0);
}

static unsigned masked_count(struct bpf_emitter *emitter, unsigned count)
{
    unsigned masked = bpf_scratch(emitter);

    bpf_compute_word(emitter, THUMB_AND, masked, count,
                     thumb_constant(emitter->instruction.is_wide ? 63 : 31));
    return masked;
}

static void shift_word(struct bpf_emitter *emitter, unsigned to, unsigned from, struct thumb_operand count)
{
    enum thumb_shift shift = shift_of(emitter->instruction.operation);

    if (count.native == THUMB_NONE)
        move(emitter, to, far_shifted(from, shift, count.constant));
    else
        thumb_shift_by(&emitter->out, shift, to, from,
                       emitter->note->right_is_below_32 ? count.native : masked_count(emitter, count.native));
}

static void multiply_word(struct bpf_emitter *emitter, unsigned to, unsigned from,
                          struct thumb_operand factor)
{
    uint32_t constant = factor.constant;

    if (factor.native == THUMB_NONE && constant && !(constant & (constant - 1)))
        move(emitter, to, thumb_shifted(from, THUMB_LSL, (unsigned)__builtin_ctz(constant)));
    else
        thumb_multiply(&emitter->out, THUMB_MLA, THUMB_NONE, to, from, bpf_in_register(emitter, factor));
}

static void combine_words(struct bpf_emitter *emitter, unsigned to, unsigned left, struct thumb_operand right)
{
    const struct bpf_instruction *instruction = &emitter->instruction;

    switch (instruction->operation) {
    case BPF_MUL:
        multiply_word(emitter, to, left, right);
        break;
    case BPF_LSH:
    case BPF_RSH:
    case BPF_ARSH:
        shift_word(emitter, to, left, right);
        break;
    case BPF_SWAP:
        thumb_unary(&emitter->out, THUMB_REV, to, left);
        move(emitter, to, thumb_shifted(to, THUMB_LSR, 32 - 8u * instruction->bytes));
        break;
    default:
        /* An OR on a pointer was proved to add, and as an addition it needs no aligned stack. */
        bpf_compute_word(emitter,
                         instruction->operation == BPF_OR && emitter->note->on_pointers
                             ? THUMB_ADD
                             : bpf_native_operation(instruction->operation),
                         to, left, right);
    }
}

static void compute_word(struct bpf_emitter *emitter)
{
    const struct bpf_instruction *instruction = &emitter->instruction;
    unsigned to = bpf_destination(emitter, bpf_low(instruction->result));

    if (bpf_divides(instruction)) {
        bpf_divide_word(emitter, to);
    } else if (instruction->operation == BPF_EXTEND && instruction->bytes < 4) {
        thumb_extract(&emitter->out, true, to, bpf_read_low(emitter, BPF_RIGHT), 8u * instruction->bytes);
    } else if (instruction->left == BPF_NONE) {
        move(emitter, to, bpf_low_operand(emitter, BPF_RIGHT));
    } else if (instruction->left == BPF_FRAME_POINTER && instruction->operation == BPF_ADD &&
               instruction->right == BPF_NONE && thumb_reaches(instruction->immediate)) {
        bpf_compute_word(emitter, THUMB_ADD, to, THUMB_SP,
                         thumb_constant(emitter->frame_bytes + (uint32_t)instruction->immediate));
    } else {
        unsigned left = bpf_read_low(emitter, BPF_LEFT);
        combine_words(emitter, to, left, bpf_low_operand(emitter, BPF_RIGHT));
    }
    bpf_write_widened(emitter, to);
}

/* A shift moves bits out of the `giver` and into the `taker`. */
struct shifting {
    unsigned giver, taker;
    enum thumb_shift of_giver, of_taker, across;
};

static struct shifting shifting_of(enum bpf_operation operation, struct bpf_pair pair)
{
    if (operation == BPF_LSH)
        return (struct shifting){pair.low, pair.high, THUMB_LSL, THUMB_LSL, THUMB_LSR};
    return (struct shifting){pair.high, pair.low, shift_of(operation), THUMB_LSR, THUMB_LSL};
}

static void shift_pair_by_constant(struct bpf_emitter *emitter, struct shifting way, unsigned count)
{
    if (count < 32) {
        move(emitter, way.taker, thumb_shifted(way.taker, way.of_taker, count));
        bpf_compute_word(emitter, THUMB_ORR, way.taker, way.taker,
                         thumb_shifted(way.giver, way.across, 32 - count));
    } else {
        move(emitter, way.taker, thumb_shifted(way.giver, way.of_giver, count - 32));
    }
    move(emitter, way.giver, far_shifted(way.giver, way.of_giver, count));
}

/* A native shift by 32 or more moves every bit out. */
static void shift_pair_by_register(struct bpf_emitter *emitter, struct shifting way, unsigned count)
{
    struct thumb *out = &emitter->out;
    unsigned part = bpf_scratch(emitter);

    thumb_shift_by(out, way.of_taker, way.taker, way.taker, count);
    bpf_compute_word(emitter, THUMB_RSB, part, count, thumb_constant(32));
    thumb_shift_by(out, way.across, part, way.giver, part);
    bpf_compute_word(emitter, THUMB_ORR, way.taker, way.taker, thumb_register(part));
    if (!emitter->note->right_is_below_32) {
        bpf_operate(emitter, THUMB_SUB, THUMB_SET_FLAGS, part, count, thumb_constant(32));
        thumb_if(out, THUMB_HS, 1);
        thumb_shift_by(out, way.of_giver, way.taker, way.giver, part);
    }
    thumb_shift_by(out, way.of_giver, way.giver, way.giver, count);
}

static void shift_pair(struct bpf_emitter *emitter, struct bpf_pair pair)
{
    struct shifting way = shifting_of(emitter->instruction.operation, pair);
    struct thumb_operand count = bpf_low_operand(emitter, BPF_RIGHT);

    bpf_copy_pair(emitter, pair, BPF_LEFT);
    if (count.native == THUMB_NONE)
        shift_pair_by_constant(emitter, way, count.constant);
    else
        shift_pair_by_register(emitter, way, masked_count(emitter, count.native));
}

static void multiply_pair(struct bpf_emitter *emitter, struct bpf_pair to)
{
    struct thumb *out = &emitter->out;
    unsigned a = bpf_read_low(emitter, BPF_LEFT), b = bpf_read_low(emitter, BPF_RIGHT), across = THUMB_NONE;

    for (enum bpf_side side = BPF_LEFT; side <= BPF_RIGHT; side++) {
        struct thumb_operand high = bpf_high_operand(emitter, side);
        if (high.native == THUMB_NONE && !high.constant)
            continue;
        unsigned factor = bpf_in_register(emitter, high), so_far = across;
        across = so_far == THUMB_NONE ? bpf_scratch(emitter) : so_far;
        thumb_multiply(out, THUMB_MLA, so_far, across, factor, side == BPF_LEFT ? b : a);
    }
    thumb_multiply(out, THUMB_UMULL, to.low, to.high, a, b);
    if (across != THUMB_NONE)
        bpf_compute_word(emitter, THUMB_ADD, to.high, to.high, thumb_register(across));
}

static void negate_pair(struct bpf_emitter *emitter, struct bpf_pair to)
{
    struct bpf_pair from = bpf_read_pair(emitter, BPF_LEFT);

    bpf_operate(emitter, THUMB_RSB, THUMB_SET_FLAGS, to.low, from.low, thumb_constant(0));
    /* x - 2x, since Thumb has no reversed subtraction with a borrow. */
    bpf_compute_word(emitter, THUMB_SBC, to.high, from.high, thumb_shifted(from.high, THUMB_LSL, 1));
}

static void swap_pair(struct bpf_emitter *emitter, struct bpf_pair to)
{
    struct bpf_pair from = bpf_read_pair(emitter, BPF_LEFT);
    unsigned high = bpf_scratch(emitter);

    thumb_unary(&emitter->out, THUMB_REV, high, from.low);
    thumb_unary(&emitter->out, THUMB_REV, to.low, from.high);
    move(emitter, to.high, thumb_register(high));
}

void bpf_combine_pairs(struct bpf_emitter *emitter, enum bpf_operation operation, struct bpf_pair to,
                       struct bpf_pair left)
{
    enum thumb_operation native = bpf_native_operation(operation);
    struct thumb_operand low = bpf_low_operand(emitter, BPF_RIGHT),
                         high = bpf_high_operand(emitter, BPF_RIGHT);
    bool carries = operation == BPF_ADD || operation == BPF_SUB;

    if (high.native == to.low)
        high = thumb_register(bpf_in_register(emitter, high));
    bpf_operate(emitter, native, carries ? THUMB_SET_FLAGS : THUMB_ANY_FLAGS, to.low, left.low, low);
    bpf_compute_word(emitter,
                     !carries               ? native
                     : operation == BPF_ADD ? THUMB_ADC
                                            : THUMB_SBC,
                     to.high, left.high, high);
}

static void compute_pair(struct bpf_emitter *emitter)
{
    const struct bpf_instruction *instruction = &emitter->instruction;
    struct bpf_pair to = bpf_destination_pair(emitter);

    switch (instruction->operation) {
    case BPF_CONSTANT:
        move(emitter, to.low, thumb_constant((uint32_t)instruction->immediate));
        move(emitter, to.high, thumb_constant((uint32_t)instruction->upper_immediate));
        break;
    case BPF_MOV:
        bpf_copy_pair(emitter, to, BPF_RIGHT);
        break;
    case BPF_LSH:
    case BPF_RSH:
    case BPF_ARSH:
        shift_pair(emitter, to);
        break;
    case BPF_MUL:
        multiply_pair(emitter, to);
        break;
    case BPF_NEG:
        negate_pair(emitter, to);
        break;
    case BPF_SWAP:
        swap_pair(emitter, to);
        break;
    default:
        bpf_combine_pairs(emitter, instruction->operation, to, bpf_read_pair(emitter, BPF_LEFT));
    }
    bpf_write_pair(emitter, to);
}

void bpf_emit_arithmetic(struct bpf_emitter *emitter)
{
    if (!emitter->use.takes_both_halves)
        compute_word(emitter);
    else if (bpf_divides(&emitter->instruction))
        bpf_divide_pair(emitter);
    else
        compute_pair(emitter);
}
