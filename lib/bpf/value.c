#include "value.h"

#define MOST_STEP 3u /* No access needs more than 8-byte alignment. */
#define SIGN_BIT  0x80000000u

static uint32_t lesser(uint32_t a, uint32_t b) { return a < b ? a : b; }
static uint32_t greater(uint32_t a, uint32_t b) { return a > b ? a : b; }
static unsigned zero_bits(uint32_t number) { return (unsigned)__builtin_ctz(number | 1u << MOST_STEP); }
static unsigned sure_zero_bits(const struct bpf_value *value)
{
    return lesser(value->step, zero_bits(value->least));
}

/* Of the lower half. A `bias` of SIGN_BIT puts signed numbers in the order of unsigned ones. */
static bool wraps(const struct bpf_value *value, uint32_t bias)
{
    return value->span > ~(value->least ^ bias);
}
static uint32_t least_of(const struct bpf_value *value, uint32_t bias)
{
    return wraps(value, bias) ? 0 : value->least ^ bias;
}
static uint32_t most_of(const struct bpf_value *value, uint32_t bias)
{
    return wraps(value, bias) ? UINT32_MAX : (value->least ^ bias) + value->span;
}

/* Keeps of a range what is `residue` modulo 2^`step`. Returns false if that is nothing. */
static bool set_range(struct bpf_value *value, uint32_t least, uint32_t span, unsigned step, uint32_t residue)
{
    uint32_t mask = (1u << step) - 1, skipped = (residue - least) & mask;

    if (skipped > span)
        return false;
    value->least = least + skipped;
    value->span = (span - skipped) & ~mask;
    value->step = value->span ? step : MOST_STEP;
    if (value->upper && most_of(value, 0) < SIGN_BIT)
        value->upper = BPF_UPPER_ZERO | BPF_UPPER_SIGN;
    return true;
}

static struct bpf_value stepped(struct bpf_bounds bounds, unsigned upper, unsigned step, uint32_t residue)
{
    struct bpf_value value = {.kind = BPF_NUMBER, .upper = upper};
    bool is_anything = bounds.most - bounds.least >= UINT32_MAX;

    (void)set_range(&value, is_anything ? 0 : (uint32_t)bounds.least,
                    is_anything ? UINT32_MAX : (uint32_t)(bounds.most - bounds.least), step, residue);
    return value;
}

static unsigned upper_of(struct bpf_bounds bounds)
{
    return (bounds.least >= 0 && bounds.most <= UINT32_MAX ? BPF_UPPER_ZERO : 0) |
           (bounds.least >= INT32_MIN && bounds.most <= INT32_MAX ? BPF_UPPER_SIGN : 0);
}

static const struct bpf_bounds unbounded = {0, (int64_t)UINT32_MAX + 1};

struct bpf_value bpf_between(int64_t least, int64_t most)
{
    struct bpf_bounds bounds = {least, most};
    return stepped(bounds, upper_of(bounds), 0, 0);
}

struct bpf_value bpf_constant(uint64_t number) { return bpf_between((int64_t)number, (int64_t)number); }

static struct bpf_value of_bits(unsigned bits, bool is_signed)
{
    int64_t count = (int64_t)1 << lesser(bits, 33), least = is_signed ? -count / 2 : 0;
    return bpf_between(least, least + count - 1);
}

struct bpf_value bpf_any(unsigned bytes, bool is_signed) { return of_bits(8 * bytes, is_signed); }

static struct bpf_value with_upper(struct bpf_value value, unsigned upper)
{
    value.upper = upper;
    (void)set_range(&value, value.least, value.span, value.step, value.least);
    return value;
}

struct bpf_value bpf_lower_half(struct bpf_value value)
{
    if (value.origin && !(value.upper & BPF_UPPER_ZERO))
        value.origin |= BPF_LOWER_HALF_ONLY;
    return with_upper(value, BPF_UPPER_ZERO);
}

/* With nothing known of the upper half, these are still right modulo 2^32. */
struct bpf_bounds bpf_bounds_of(const struct bpf_value *value)
{
    if (!value->upper)
        return (struct bpf_bounds){(int32_t)value->least, (int64_t)(int32_t)value->least + value->span};
    uint32_t bias = value->upper & BPF_UPPER_ZERO ? 0 : SIGN_BIT;
    return (struct bpf_bounds){(int64_t)least_of(value, bias) - bias, (int64_t)most_of(value, bias) - bias};
}

static struct bpf_value sum(const struct bpf_value *left, const struct bpf_value *right, bool subtracts)
{
    struct bpf_bounds a = bpf_bounds_of(left), b = bpf_bounds_of(right);
    struct bpf_bounds total = {a.least + (subtracts ? -b.most : b.least),
                               a.most + (subtracts ? -b.least : b.most)};

    return stepped(total, left->upper && right->upper ? upper_of(total) : 0, lesser(left->step, right->step),
                   subtracts ? left->least - right->least : left->least + right->least);
}

static bool is_small_factor(struct bpf_bounds bounds)
{
    return bounds.least >= -(1 << 28) && bounds.most <= 1 << 28;
}

static struct bpf_value product(const struct bpf_value *left, const struct bpf_value *right)
{
    struct bpf_bounds a = bpf_bounds_of(left), b = bpf_bounds_of(right), total = unbounded;
    unsigned step = lesser(left->step + sure_zero_bits(right), right->step + sure_zero_bits(left));

    if (is_small_factor(a) || is_small_factor(b)) { /* Neither is past 2^33, so no corner overflows. */
        total = (struct bpf_bounds){INT64_MAX, INT64_MIN};
        for (unsigned corner = 0; corner < 4; corner++) {
            int64_t each = (corner & 1 ? a.most : a.least) * (corner & 2 ? b.most : b.least);
            total.least = each < total.least ? each : total.least;
            total.most = each > total.most ? each : total.most;
        }
    }
    return stepped(total, left->upper && right->upper ? upper_of(total) : 0, lesser(step, MOST_STEP),
                   left->least * right->least);
}

static struct bpf_value bitwise(enum bpf_operation operation, const struct bpf_value *left,
                                const struct bpf_value *right)
{
    uint32_t a = most_of(left, 0), b = most_of(right, 0);
    uint32_t residue = operation == BPF_AND  ? left->least & right->least
                       : operation == BPF_OR ? left->least | right->least
                                             : left->least ^ right->least;
    unsigned upper = left->upper & right->upper, step = lesser(left->step, right->step);
    struct bpf_bounds bounds = {0, UINT32_MAX >> __builtin_clz(a | b | 1)};

    if (operation == BPF_AND) {
        bounds.most = lesser(a, b);
        upper |= (left->upper | right->upper) & BPF_UPPER_ZERO;
        step = greater(step, greater(sure_zero_bits(left), sure_zero_bits(right)));
    } else if ((int64_t)a + b < bounds.most) {
        bounds.most = (int64_t)a + b;
    }
    if (operation == BPF_OR)
        bounds.least = greater(least_of(left, 0), least_of(right, 0));
    if (!left->span && !right->span)
        bounds = (struct bpf_bounds){residue, residue};
    return stepped(bounds, upper, step, residue);
}

static struct bpf_value shifted(const struct bpf_instruction *instruction, struct bpf_value left,
                                const struct bpf_value *right)
{
    unsigned last = instruction->is_wide ? 63 : 31, fewest = 0, most = last;
    bool keeps_sign = instruction->operation == BPF_ARSH;
    unsigned fitting = keeps_sign ? BPF_UPPER_SIGN : BPF_UPPER_ZERO;

    if (most_of(right, 0) <= last) {
        fewest = right->least;
        most = fewest + right->span;
    }
    if (instruction->operation == BPF_LSH) {
        struct bpf_bounds powers = most < 32 ? (struct bpf_bounds){1u << fewest, 1u << most} : unbounded;
        struct bpf_value factor = stepped(powers, upper_of(powers), lesser(fewest, MOST_STEP), 0);
        return product(&left, &factor);
    }
    if (instruction->is_wide && !(left.upper & fitting))
        return of_bits(64 - fewest, keeps_sign);
    left.upper = fitting;
    struct bpf_bounds bounds = bpf_bounds_of(&left);
    return bpf_between(bounds.least >> (bounds.least < 0 ? fewest : most),
                       bounds.most >> (bounds.most < 0 ? most : fewest));
}

/* A divisor of 0 gives a quotient of 0, and leaves the dividend as the remainder. */
static struct bpf_value divided(const struct bpf_instruction *instruction, const struct bpf_value *left,
                                const struct bpf_value *right)
{
    unsigned plain = BPF_UPPER_ZERO | (instruction->is_signed ? BPF_UPPER_SIGN : 0);
    bool left_is_plain = (left->upper & plain) == plain, right_is_plain = (right->upper & plain) == plain;
    uint32_t most = left_is_plain ? most_of(left, 0) : UINT32_MAX, least_divisor = least_of(right, 0);

    if (instruction->operation == BPF_MOD && right_is_plain && least_divisor) {
        int64_t largest = lesser(most, most_of(right, 0) - 1);
        return bpf_between(instruction->is_signed && !left_is_plain ? -largest : 0, largest);
    }
    if (!left_is_plain || !right_is_plain)
        return bpf_any(8, false);
    return bpf_between(0, instruction->operation == BPF_DIV ? most / greater(least_divisor, 1) : most);
}

static struct bpf_value sign_extended(struct bpf_value value, unsigned bytes)
{
    struct bpf_value any = bpf_any(bytes, true);
    struct bpf_bounds room = bpf_bounds_of(&any);

    value = with_upper(value, BPF_UPPER_SIGN);
    if (value.origin)
        value.origin |= BPF_LOWER_HALF_ONLY;
    struct bpf_bounds bounds = bpf_bounds_of(&value);
    return bounds.least >= room.least && bounds.most <= room.most ? value : any;
}

static bool mask_changes_nothing(const struct bpf_value *value, const struct bpf_value *mask)
{
    return !mask->span && !(mask->least & (mask->least + 1)) && most_of(value, 0) <= mask->least &&
           value->upper & BPF_UPPER_ZERO;
}

static struct bpf_value compute(const struct bpf_instruction *instruction, struct bpf_value left,
                                struct bpf_value right)
{
    enum bpf_operation operation = instruction->operation;

    if (!instruction->is_wide && (operation <= BPF_MUL || operation == BPF_LSH || operation == BPF_NEG))
        left.upper = right.upper = 0; /* These wrap as the ranges do. */
    switch (operation) {
    case BPF_ADD:
    case BPF_SUB:
        return sum(&left, &right, operation == BPF_SUB);
    case BPF_NEG:
        return sum(&right, &left, true); /* Its immediate is 0. */
    case BPF_MUL:
        return product(&left, &right);
    case BPF_DIV:
    case BPF_MOD:
        return divided(instruction, &left, &right);
    case BPF_LSH:
    case BPF_RSH:
    case BPF_ARSH:
        return shifted(instruction, left, &right);
    case BPF_MOV:
        return right;
    case BPF_EXTEND:
        return sign_extended(right, instruction->bytes);
    case BPF_SWAP:
        return bpf_any(instruction->bytes, false);
    default:
        return operation == BPF_AND && mask_changes_nothing(&left, &right)
                   ? left
                   : bitwise(operation, &left, &right);
    }
}

struct bpf_value bpf_compute(const struct bpf_instruction *instruction, struct bpf_value left,
                             struct bpf_value right)
{
    if (instruction->is_wide)
        return compute(instruction, left, right);
    return bpf_lower_half(compute(instruction, bpf_lower_half(left), bpf_lower_half(right)));
}

static int64_t span_to_cover(const struct bpf_value *from, const struct bpf_value *other)
{
    int64_t span = (int64_t)(other->least - from->least) + other->span;
    return span > from->span ? span : from->span;
}

void bpf_join(struct bpf_value *value, const struct bpf_value *other)
{
    int64_t from_own = span_to_cover(value, other), from_other = span_to_cover(other, value);
    int64_t least = from_own <= from_other ? value->least : other->least;
    struct bpf_bounds bounds = {least, least + (from_own <= from_other ? from_own : from_other)};
    unsigned step = lesser(lesser(value->step, other->step), zero_bits(value->least - other->least));
    struct bpf_value joined = stepped(bounds, value->upper & other->upper, step, value->least);

    joined.kind = value->kind | other->kind;
    joined.origin = value->origin == other->origin ? value->origin : 0;
    *value = joined;
}

/* Keeps what lies in a second range. Where that leaves two pieces, the shorter range covers both. */
static bool clip(struct bpf_value *value, uint32_t least, uint32_t span)
{
    uint32_t start = value->least - least, end = start + value->span;

    if (end >= start)
        return start <= span &&
               set_range(value, value->least, lesser(end, span) - start, value->step, value->least);
    if (start > span)
        return set_range(value, least, lesser(end, span), value->step, value->least);
    return span >= value->span || set_range(value, least, span, value->step, value->least);
}

void bpf_learn(struct bpf_value *value, const struct bpf_value *other, uint32_t difference)
{
    (void)clip(value, other->least - difference, other->span);
}

static bool exclude(struct bpf_value *value, const struct bpf_value *other)
{
    return other->span || clip(value, other->least + 1, UINT32_MAX - 1);
}

static bool assume_ordered(struct bpf_value *low, struct bpf_value *high, uint32_t gap, uint32_t bias)
{
    uint32_t least = least_of(low, bias), most = most_of(high, bias);

    if (most < gap || least > most - gap)
        return false;
    return clip(low, bias, most - gap) && clip(high, (least + gap) ^ bias, ~(least + gap));
}

bool bpf_assume(const struct bpf_instruction *branch, enum bpf_relation relation, struct bpf_value *left,
                struct bpf_value *right)
{
    if (relation >= BPF_SOME_BIT)
        return true;
    if (relation == BPF_EQ) {
        if (branch->is_wide)
            left->upper = right->upper = left->upper | right->upper;
        return clip(left, right->least, right->span) && clip(right, left->least, left->span);
    }
    bool is_reversed = relation == BPF_GT || relation == BPF_GE, is_signed = branch->is_signed;
    struct bpf_value *low = is_reversed ? right : left, *high = is_reversed ? left : right;

    if (branch->is_wide) {
        if (relation != BPF_NE && !is_signed)
            low->upper |= high->upper & BPF_UPPER_ZERO;
        /* Only numbers that are widened alike compare as their lower halves do. */
        unsigned alike = left->upper & right->upper;
        if (!alike)
            return true;
        is_signed &= alike != BPF_UPPER_ZERO;
    }
    if (relation == BPF_NE)
        return exclude(left, right) && exclude(right, left);
    return assume_ordered(low, high, relation == BPF_LT || relation == BPF_GT, is_signed ? SIGN_BIT : 0);
}
