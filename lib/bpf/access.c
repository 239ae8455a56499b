#include "access.h"

#include "arithmetic.h"

struct address {
    unsigned base;
    int32_t offset;
};

static struct address address_of(struct bpf_emitter *emitter)
{
    int32_t offset = emitter->instruction.offset;

    if (emitter->instruction.left == BPF_FRAME_POINTER)
        return (struct address){THUMB_SP, (int32_t)emitter->frame_bytes + offset};
    unsigned base = bpf_read_low(emitter, BPF_LEFT);
    if (thumb_reaches(offset) && thumb_reaches(offset + 4))
        return (struct address){base, offset};
    unsigned moved = bpf_scratch(emitter);
    thumb_move(&emitter->out, THUMB_ANY_FLAGS, moved, thumb_constant((uint32_t)offset));
    bpf_compute_word(emitter, THUMB_ADD, moved, moved, thumb_register(base));
    return (struct address){moved, 0};
}

static void transfer_low(struct bpf_emitter *emitter, enum thumb_access access, unsigned native,
                         struct address address)
{
    unsigned bytes = emitter->instruction.bytes;

    if (access == THUMB_LOAD && emitter->instruction.is_signed && bytes < 4)
        access = THUMB_LOAD_SIGNED;
    thumb_transfer(&emitter->out, access, bytes < 4 ? bytes : 4, native, address.base, address.offset);
}

/* The upper half goes first, since a load's lower half may replace its own base. */
static void transfer(struct bpf_emitter *emitter, enum thumb_access access, struct bpf_pair pair,
                     struct address address)
{
    if (emitter->use.takes_both_halves)
        thumb_transfer(&emitter->out, access, 4, pair.high, address.base, address.offset + 4);
    transfer_low(emitter, access, pair.low, address);
}

static struct bpf_pair read_right(struct bpf_emitter *emitter)
{
    return emitter->use.takes_both_halves ? bpf_read_pair(emitter, BPF_RIGHT)
                                          : (struct bpf_pair){.low = bpf_read_low(emitter, BPF_RIGHT)};
}

static struct bpf_pair scratch_for_value(struct bpf_emitter *emitter)
{
    return emitter->use.takes_both_halves ? bpf_scratch_pair(emitter)
                                          : (struct bpf_pair){.low = bpf_scratch(emitter)};
}

static void write_result(struct bpf_emitter *emitter, struct bpf_pair value)
{
    if (emitter->use.takes_both_halves)
        bpf_write_pair(emitter, value);
    else
        bpf_write_widened(emitter, value.low);
}

static void store_if_expected(struct bpf_emitter *emitter, struct bpf_pair old, struct address address)
{
    bool is_wide = emitter->use.takes_both_halves;
    struct bpf_pair fresh = read_right(emitter);

    bpf_compare(emitter, old.low, thumb_register(bpf_read_half(emitter, bpf_low(0))));
    if (is_wide) {
        unsigned expected = bpf_read_half(emitter, bpf_high(0));
        thumb_if(&emitter->out, THUMB_EQ, 1);
        bpf_compare(emitter, old.high, thumb_register(expected));
    }
    thumb_if(&emitter->out, THUMB_EQ, is_wide ? 2 : 1);
    transfer(emitter, THUMB_STORE, fresh, address);
}

/* A plain load and a plain store, since nothing else runs while a handler does. */
static void emit_atomic(struct bpf_emitter *emitter, struct address address)
{
    unsigned operation = emitter->instruction.variant;
    struct bpf_pair old = scratch_for_value(emitter);

    transfer(emitter, THUMB_LOAD, old, address);
    if (operation == BPF_COMPARE_EXCHANGE) {
        store_if_expected(emitter, old, address);
    } else if (operation == BPF_EXCHANGE) {
        transfer(emitter, THUMB_STORE, read_right(emitter), address);
    } else {
        struct bpf_pair fresh = emitter->use.writes ? scratch_for_value(emitter) : old;
        if (emitter->use.takes_both_halves)
            bpf_combine_pairs(emitter, operation, fresh, old);
        else
            bpf_compute_word(emitter, bpf_native_operation(operation), fresh.low, old.low,
                             bpf_low_operand(emitter, BPF_RIGHT));
        transfer(emitter, THUMB_STORE, fresh, address);
    }
    write_result(emitter, old);
}

static void emit_load(struct bpf_emitter *emitter, struct address address)
{
    struct bpf_pair to =
        emitter->use.takes_both_halves
            ? bpf_destination_pair(emitter)
            : (struct bpf_pair){.low = bpf_destination(emitter, bpf_low(emitter->instruction.result))};

    transfer(emitter, THUMB_LOAD, to, address);
    write_result(emitter, to);
}

void bpf_emit_access(struct bpf_emitter *emitter)
{
    struct address address = address_of(emitter);

    if (emitter->instruction.operation == BPF_LOAD)
        emit_load(emitter, address);
    else if (emitter->instruction.operation == BPF_STORE)
        transfer(emitter, THUMB_STORE, read_right(emitter), address);
    else
        emit_atomic(emitter, address);
}
