#include "emitter.h"

static unsigned natives_of(const struct bpf_emitter *emitter, uint32_t halves)
{
    unsigned natives = 0;

    for (; halves; halves &= halves - 1) {
        unsigned place = emitter->places.of[__builtin_ctz(halves)];
        if (place < BPF_FIRST_IN_FRAME)
            natives |= 1u << place;
    }
    return natives;
}

void bpf_begin_instruction(struct bpf_emitter *emitter)
{
    struct bpf_job *job = emitter->job;

    emitter->instruction = bpf_decode(job, job->at);
    emitter->note = bpf_note(job);
    emitter->use = bpf_use_of(job, job->at, &emitter->instruction);
    emitter->in_use = natives_of(emitter, emitter->use.reads | emitter->use.writes);
    emitter->occupied = emitter->in_use | natives_of(emitter, emitter->use.live_after);
    emitter->touched |= emitter->occupied;
}

static void transfer_word(struct bpf_emitter *emitter, enum thumb_access access, unsigned native,
                          unsigned word)
{
    thumb_transfer(&emitter->out, access, 4, native, THUMB_SP, (int32_t)(4 * word));
}

void bpf_end_instruction(struct bpf_emitter *emitter)
{
    while (emitter->borrowed_count) {
        unsigned last = --emitter->borrowed_count;
        transfer_word(emitter, THUMB_LOAD, emitter->borrowed[last], emitter->places.frame_words + last);
    }
}

static unsigned first_outside(unsigned natives)
{
    for (unsigned i = 0; i < BPF_NATIVES; i++) {
        if (!(natives >> bpf_natives_in_order[i] & 1))
            return bpf_natives_in_order[i];
    }
    return THUMB_NONE;
}

/* There is always one: a division of 64 bits has most in use, with 6 halves and 7 others. */
unsigned bpf_scratch(struct bpf_emitter *emitter)
{
    unsigned native = first_outside(emitter->occupied | emitter->in_use);

    if (native == THUMB_NONE) {
        native = first_outside(emitter->in_use);
        transfer_word(emitter, THUMB_STORE, native, emitter->places.frame_words + emitter->borrowed_count);
        emitter->borrowed[emitter->borrowed_count++] = (uint8_t)native;
        if (emitter->borrowed_count > emitter->most_borrowed)
            emitter->most_borrowed = emitter->borrowed_count;
    }
    emitter->in_use |= 1u << native;
    emitter->touched |= 1u << native;
    return native;
}

struct bpf_pair bpf_scratch_pair(struct bpf_emitter *emitter)
{
    unsigned low = bpf_scratch(emitter);
    return (struct bpf_pair){low, bpf_scratch(emitter)};
}

static bool has_native(const struct bpf_emitter *emitter, unsigned half)
{
    return half < BPF_HALVES && emitter->places.of[half] < BPF_FIRST_IN_FRAME;
}

static void copy_half(struct bpf_emitter *emitter, unsigned to, unsigned half)
{
    if (half == bpf_low(BPF_FRAME_POINTER))
        (void)thumb_try(&emitter->out, THUMB_ADD, THUMB_KEEP_FLAGS, to, THUMB_SP,
                        thumb_constant(emitter->frame_bytes));
    else if (has_native(emitter, half))
        thumb_move(&emitter->out, THUMB_KEEP_FLAGS, to, thumb_register(emitter->places.of[half]));
    else
        transfer_word(emitter, THUMB_LOAD, to, emitter->places.of[half] - BPF_FIRST_IN_FRAME);
}

unsigned bpf_read_half(struct bpf_emitter *emitter, unsigned half)
{
    unsigned native = has_native(emitter, half) ? emitter->places.of[half] : bpf_scratch(emitter);

    copy_half(emitter, native, half);
    return native;
}

static unsigned number_on(const struct bpf_emitter *emitter, enum bpf_side side)
{
    return side == BPF_LEFT ? emitter->instruction.left : emitter->instruction.right;
}

static unsigned upper_on(const struct bpf_emitter *emitter, enum bpf_side side)
{
    return side == BPF_LEFT ? emitter->note->left_upper : emitter->note->right_upper;
}

struct thumb_operand bpf_low_operand(struct bpf_emitter *emitter, enum bpf_side side)
{
    unsigned number = number_on(emitter, side);

    if (number == BPF_NONE)
        return thumb_constant((uint32_t)emitter->instruction.immediate);
    return thumb_register(bpf_read_half(emitter, bpf_low(number)));
}

static struct thumb_operand widening(unsigned upper, struct thumb_operand low)
{
    if (upper & BPF_UPPER_ZERO)
        return thumb_constant(0);
    return low.native == THUMB_NONE ? thumb_constant(UINT32_MAX) : thumb_shifted(low.native, THUMB_ASR, 31);
}

struct thumb_operand bpf_high_operand(struct bpf_emitter *emitter, enum bpf_side side)
{
    unsigned upper = upper_on(emitter, side);

    if (!upper)
        return thumb_register(bpf_read_half(emitter, bpf_high(number_on(emitter, side))));
    return widening(upper, upper & BPF_UPPER_ZERO ? thumb_constant(0) : bpf_low_operand(emitter, side));
}

unsigned bpf_in_register(struct bpf_emitter *emitter, struct thumb_operand operand)
{
    if (operand.native != THUMB_NONE && !operand.amount)
        return operand.native;
    unsigned native = bpf_scratch(emitter);
    thumb_move(&emitter->out, THUMB_KEEP_FLAGS, native, operand);
    return native;
}

unsigned bpf_read_low(struct bpf_emitter *emitter, enum bpf_side side)
{
    return bpf_in_register(emitter, bpf_low_operand(emitter, side));
}

struct bpf_pair bpf_read_pair(struct bpf_emitter *emitter, enum bpf_side side)
{
    unsigned low = bpf_read_low(emitter, side), upper = upper_on(emitter, side);
    return (struct bpf_pair){low, bpf_in_register(emitter, upper ? widening(upper, thumb_register(low))
                                                                 : bpf_high_operand(emitter, side))};
}

void bpf_copy_pair(struct bpf_emitter *emitter, struct bpf_pair to, enum bpf_side side)
{
    unsigned number = number_on(emitter, side), upper = upper_on(emitter, side);

    if (number == BPF_NONE)
        thumb_move(&emitter->out, THUMB_KEEP_FLAGS, to.low, bpf_low_operand(emitter, side));
    else
        copy_half(emitter, to.low, bpf_low(number));
    if (upper)
        thumb_move(&emitter->out, THUMB_KEEP_FLAGS, to.high, widening(upper, thumb_register(to.low)));
    else
        copy_half(emitter, to.high, bpf_high(number));
}

static bool is_written(const struct bpf_emitter *emitter, unsigned half)
{
    return half < BPF_HALVES && emitter->use.writes >> half & 1;
}

unsigned bpf_destination(struct bpf_emitter *emitter, unsigned half)
{
    return is_written(emitter, half) && has_native(emitter, half) ? emitter->places.of[half]
                                                                  : bpf_scratch(emitter);
}

void bpf_write_half(struct bpf_emitter *emitter, unsigned half, unsigned native)
{
    if (!is_written(emitter, half))
        return;
    if (has_native(emitter, half))
        thumb_move(&emitter->out, THUMB_KEEP_FLAGS, emitter->places.of[half], thumb_register(native));
    else
        transfer_word(emitter, THUMB_STORE, native, emitter->places.of[half] - BPF_FIRST_IN_FRAME);
}

struct bpf_pair bpf_destination_pair(struct bpf_emitter *emitter)
{
    unsigned low = bpf_destination(emitter, bpf_low(emitter->instruction.result));
    return (struct bpf_pair){low, bpf_destination(emitter, bpf_high(emitter->instruction.result))};
}

void bpf_write_pair(struct bpf_emitter *emitter, struct bpf_pair pair)
{
    bpf_write_half(emitter, bpf_low(emitter->instruction.result), pair.low);
    bpf_write_half(emitter, bpf_high(emitter->instruction.result), pair.high);
}

void bpf_write_widened(struct bpf_emitter *emitter, unsigned native)
{
    unsigned result = emitter->instruction.result;

    bpf_write_half(emitter, bpf_low(result), native);
    if (!is_written(emitter, bpf_high(result)))
        return;
    unsigned high = bpf_destination(emitter, bpf_high(result));
    thumb_move(&emitter->out, THUMB_ANY_FLAGS, high,
               widening(emitter->note->result_upper, thumb_register(native)));
    bpf_write_half(emitter, bpf_high(result), high);
}

void bpf_operate(struct bpf_emitter *emitter, enum thumb_operation operation, enum thumb_flags flags,
                 unsigned to, unsigned from, struct thumb_operand operand)
{
    if (!thumb_try(&emitter->out, operation, flags, to, from, operand))
        (void)thumb_try(&emitter->out, operation, flags, to, from,
                        thumb_register(bpf_in_register(emitter, operand)));
}
