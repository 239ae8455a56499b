#include "thumb.h"

static void put(struct thumb *out, uint32_t halfword)
{
    if (out->code)
        out->code[out->halfwords] = (uint16_t)halfword;
    out->halfwords++;
}

/* Of 16 bits or of 32. Returns true, for callers that report whether they found a form. */
static bool emit(struct thumb *out, uint32_t encoding)
{
    if (encoding >> 16)
        put(out, encoding >> 16);
    put(out, encoding);
    out->instructions++;
    return true;
}

/* The 12 bits that expand to the constant, or -1. */
static int compressed(uint32_t constant)
{
    uint32_t low = constant & 0xff, second = constant >> 8 & 0xff;

    if (constant == low)
        return (int)low;
    if (constant == low * 0x00010001u)
        return (int)(0x100 | low);
    if (constant == second * 0x01000100u)
        return (int)(0x200 | second);
    if (constant == low * 0x01010101u)
        return (int)(0x300 | low);
    unsigned zeros = (unsigned)__builtin_clz(constant), top = constant >> (24 - zeros);
    return top << (24 - zeros) == constant ? (int)((zeros + 8) << 7 | (top & 0x7f)) : -1;
}

static uint32_t scatter12(uint32_t bits)
{
    return (bits >> 11 & 1) << 26 | (bits >> 8 & 7) << 12 | (bits & 0xff);
}
static uint32_t scatter16(uint32_t bits) { return (bits >> 12 & 15) << 16 | scatter12(bits); }

static uint32_t fields(enum thumb_operation operation, enum thumb_flags flags, unsigned to, unsigned from)
{
    return (uint32_t)operation << 21 | (uint32_t)(flags == THUMB_SET_FLAGS) << 20 | from << 16 | to << 8;
}

/* The forms of 16 bits, all of which set the flags. */
static bool try_short(struct thumb *out, enum thumb_operation operation, unsigned to, unsigned from,
                      struct thumb_operand operand)
{
    bool is_constant = operand.native == THUMB_NONE, subtracts = operation == THUMB_SUB;
    uint32_t last = is_constant ? operand.constant : operand.native;

    if (last > (is_constant ? 255u : 7u))
        return false;
    if (operation == THUMB_ORR && from == THUMB_NONE && to < 8)
        return emit(out, is_constant ? 0x2000 | to << 8 | last
                                     : operand.shift << 11 | operand.amount << 6 | last << 3 | to);
    if (from > 7 || operand.amount)
        return false;
    if (subtracts && to == THUMB_NONE)
        return emit(out, is_constant ? 0x2800 | from << 8 | last : 0x4280 | last << 3 | from);
    if (operation == THUMB_ADD || subtracts) {
        if (to < 8 && last < 8)
            return emit(out, 0x1800 | is_constant << 10 | subtracts << 9 | last << 6 | from << 3 | to);
        return to == from && emit(out, 0x3000 | subtracts << 11 | to << 8 | last);
    }
    static const uint16_t two_operands[THUMB_RSB + 1] = {[THUMB_AND] = 0x4000,
                                                         [THUMB_EOR] = 0x4040,
                                                         [THUMB_ADC] = 0x4140,
                                                         [THUMB_SBC] = 0x4180,
                                                         [THUMB_ORR] = 0x4300};
    return !is_constant && to == from && two_operands[operation] &&
           emit(out, two_operands[operation] | last << 3 | to);
}

static bool try_as_it_is(struct thumb *out, enum thumb_operation operation, enum thumb_flags flags,
                         unsigned to, unsigned from, struct thumb_operand operand)
{
    if (flags != THUMB_KEEP_FLAGS && try_short(out, operation, to, from, operand))
        return true;
    if (operand.native != THUMB_NONE)
        return emit(out, 0xea000000 | fields(operation, flags, to, from) | (operand.amount >> 2) << 12 |
                             (operand.amount & 3) << 6 | operand.shift << 4 | operand.native);
    int bits = compressed(operand.constant);
    if (bits >= 0)
        return emit(out, 0xf0000000 | fields(operation, flags, to, from) | scatter12((uint32_t)bits));
    if ((operation != THUMB_ADD && operation != THUMB_SUB) || flags == THUMB_SET_FLAGS ||
        operand.constant > 4095)
        return false;
    return emit(out, (operation == THUMB_ADD ? 0xf2000000 : 0xf2a00000) | from << 16 | to << 8 |
                         scatter12(operand.constant));
}

bool thumb_try(struct thumb *out, enum thumb_operation operation, enum thumb_flags flags, unsigned to,
               unsigned from, struct thumb_operand operand)
{
    uint32_t constant = operand.constant;

    if (try_as_it_is(out, operation, flags, to, from, operand))
        return true;
    if (operation == THUMB_ADD || operation == THUMB_SUB)
        return try_as_it_is(out, operation ^ THUMB_ADD ^ THUMB_SUB, flags, to, from,
                            thumb_constant(-constant));
    if ((operation != THUMB_AND && operation != THUMB_ORR) || flags == THUMB_SET_FLAGS)
        return false;
    if (operation == THUMB_AND && !(constant & (constant + 1))) {
        thumb_extract(out, false, to, from, 32 - (unsigned)__builtin_clz(constant));
        return true;
    }
    return try_as_it_is(out, operation == THUMB_AND ? THUMB_BIC : THUMB_ORN, flags, to, from,
                        thumb_constant(~constant));
}

void thumb_move(struct thumb *out, enum thumb_flags flags, unsigned to, struct thumb_operand operand)
{
    if (operand.native != THUMB_NONE && !operand.amount) {
        if (operand.native != to)
            emit(out, 0x4600 | (to & 8) << 4 | operand.native << 3 | (to & 7));
    } else if (!thumb_try(out, THUMB_ORR, flags, to, THUMB_NONE, operand)) {
        emit(out, 0xf2400000 | to << 8 | scatter16(operand.constant));
        if (operand.constant >> 16)
            emit(out, 0xf2c00000 | to << 8 | scatter16(operand.constant >> 16));
    }
}

void thumb_shift_by(struct thumb *out, enum thumb_shift shift, unsigned to, unsigned from, unsigned count)
{
    emit(out, 0xfa00f000 | (uint32_t)shift << 21 | from << 16 | to << 8 | count);
}

void thumb_multiply(struct thumb *out, uint32_t encoding, unsigned low, unsigned high, unsigned a, unsigned b)
{
    emit(out, encoding | a << 16 | low << 12 | high << 8 | b);
}

void thumb_unary(struct thumb *out, uint32_t encoding, unsigned to, unsigned from)
{
    emit(out, encoding | from << 16 | to << 8 | from);
}

void thumb_extract(struct thumb *out, bool is_signed, unsigned to, unsigned from, unsigned bits)
{
    emit(out, (is_signed ? 0xf3400000 : 0xf3c00000) | from << 16 | to << 8 | (bits - 1));
}

void thumb_transfer(struct thumb *out, enum thumb_access access, unsigned bytes, unsigned native,
                    unsigned base, int32_t offset)
{
    static const uint16_t short_forms[] = {0x7000, 0x8000, 0x6000};
    unsigned size = bytes / 2, loads = access != THUMB_STORE, index = (uint32_t)offset >> size;
    bool may_be_short = access != THUMB_LOAD_SIGNED && native < 8 && !((uint32_t)offset & (bytes - 1));
    uint32_t encoding = 0xf8000000 | (uint32_t)(access == THUMB_LOAD_SIGNED) << 24 | size << 21 |
                        loads << 20 | base << 16 | native << 12;

    if (may_be_short && base < 8 && index < 32)
        emit(out, short_forms[size] | loads << 11 | index << 6 | base << 3 | native);
    else if (may_be_short && base == THUMB_SP && bytes == 4 && index < 256)
        emit(out, 0x9000 | loads << 11 | native << 8 | index);
    else
        emit(out, encoding | (offset >= 0 ? 1u << 23 | (uint32_t)offset : 0xc00 | (uint32_t)-offset));
}

void thumb_if(struct thumb *out, enum thumb_condition condition, unsigned count)
{
    unsigned end = 16u >> count, alike = condition & 1 ? 16 - 2 * end : 0;
    emit(out, 0xbf00 | (unsigned)condition << 4 | alike | end);
}

/* Only a near branch goes backward, and no code is longer than 2^16 halfwords. */
void thumb_branch(struct thumb *out, enum thumb_condition condition, uint32_t target, bool is_near)
{
    uint32_t distance = target - out->halfwords - 2,
             split = (distance >> 11 & 0x3f) << 16 | (distance & 0x7ff);

    if (condition == THUMB_ALWAYS)
        emit(out, is_near ? 0xe000 | (distance & 0x7ff) : 0xf000b800 | split);
    else
        emit(out, is_near ? 0xd000 | (unsigned)condition << 8 | (distance & 0xff)
                          : 0xf0008000 | (uint32_t)condition << 22 | split);
}

void thumb_branch_on_zero(struct thumb *out, enum thumb_condition condition, unsigned native, uint32_t target)
{
    uint32_t distance = target - out->halfwords - 2;
    emit(out, 0xb100 | (unsigned)(condition == THUMB_NE) << 11 | (distance & 32) << 4 | (distance & 31) << 3 |
                  native);
}

/* lr goes with them, so that the pop returns. */
void thumb_enter(struct thumb *out, unsigned saved, unsigned frame_bytes)
{
    unsigned others = saved & ~(1u << THUMB_LR);

    if (saved)
        emit(out, (others > 0xff ? 0xe92d4000 : 0xb500) | others);
    if (frame_bytes)
        emit(out, 0xb080 | frame_bytes / 4);
}

void thumb_leave(struct thumb *out, unsigned saved, unsigned frame_bytes)
{
    unsigned others = saved & ~(1u << THUMB_LR);

    if (frame_bytes)
        emit(out, 0xb000 | frame_bytes / 4);
    emit(out, saved ? (others > 0xff ? 0xe8bd8000 : 0xbd00) | others : 0x4770);
}
