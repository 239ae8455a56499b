/*
 * One pass, in the order of the instructions. Every jump leads forward, so by the time that the pass comes to
 * an instruction it has seen every path to it, and has joined what holds on each.
 */
#include "checker.h"

#include <string.h>

#include "stack.h"

#define DEVICES        (BPF_TO_REGISTERS | BPF_TO_OTHER)
#define LARGEST_REGION (1u << 30) /* So that the distance of two pointers has a sign. */

struct step {
    struct bpf_job *job;
    struct bpf_facts *facts;
    struct bpf_note *note;
    struct bpf_instruction instruction;
    struct bpf_value left, right;
};

static bool is_pointer(const struct bpf_value *value) { return value->kind != BPF_NUMBER; }
static bool share_a_region(const struct bpf_value *a, const struct bpf_value *b)
{
    return a->kind == b->kind && !(a->kind & (a->kind - 1));
}

/* The offsets that lie inside every region that the pointer might lead to, and the one just past them. */
static struct bpf_bounds region_of(const struct bpf_terms *terms, unsigned kind)
{
    uint32_t bytes = LARGEST_REGION;

    if (kind == BPF_TO_STACK)
        return (struct bpf_bounds){-BPF_STACK_BYTES, 0};
    if (kind & BPF_TO_STATE && terms->state_bytes < bytes)
        bytes = terms->state_bytes;
    if (kind & BPF_TO_REGISTERS && terms->registers_bytes < bytes)
        bytes = terms->registers_bytes;
    if (kind & BPF_TO_OTHER && terms->other_bytes < bytes)
        bytes = terms->other_bytes;
    return (struct bpf_bounds){0, bytes};
}

static bool read_register(struct step *step, unsigned number, struct bpf_value *value)
{
    if (number == BPF_NONE) {
        *value = bpf_constant((uint64_t)(int64_t)step->instruction.immediate);
        return true;
    }
    *value = step->facts->values[number];
    if (!REQUIRE(step->job, UNWRITTEN, !(value->kind & BPF_UNWRITTEN)))
        return false;
    unsigned kind = value->kind & ~BPF_UNWRITTEN;
    value->kind = kind ? kind : BPF_NUMBER;
    return REQUIRE(step->job, MIXED,
                   kind == BPF_NUMBER || kind == BPF_TO_STACK || !(kind & (BPF_NUMBER | BPF_TO_STACK)));
}

static void set_result(struct step *step, struct bpf_value value)
{
    if (!value.origin)
        value.origin = (uint16_t)(step->job->at + 1);
    step->note->result_upper = value.upper;
    if (step->instruction.result != BPF_NONE)
        step->facts->values[step->instruction.result] = value;
}

/* Finds the instruction that made a value, if that was `operation` with an immediate. */
static bool made_by(const struct bpf_job *job, unsigned origin, enum bpf_operation operation,
                    struct bpf_instruction *maker)
{
    if (!origin || origin & BPF_LOWER_HALF_ONLY)
        return false;
    *maker = bpf_decode(job, origin - 1);
    return maker->operation == operation && maker->right == BPF_NONE;
}

static unsigned left_origin_of(const struct bpf_job *job, unsigned origin)
{
    return job->workspace->notes[origin - 1].left_origin;
}

/* clang writes x % k as x - x / k * k. Returns k for such a subtraction, and otherwise 0. */
static int32_t modulus_of(const struct step *step)
{
    const struct bpf_job *job = step->job;
    struct bpf_instruction times, over;
    bool is_wide = step->instruction.is_wide;

    if (step->instruction.operation != BPF_SUB || !made_by(job, step->right.origin, BPF_MUL, &times))
        return 0;
    unsigned quotient = left_origin_of(job, step->right.origin);
    if (!made_by(job, quotient, BPF_DIV, &over) || over.is_signed || over.immediate != times.immediate ||
        over.is_wide != is_wide || times.is_wide != is_wide)
        return 0;
    unsigned dividend = left_origin_of(job, quotient);
    bool is_same = dividend && dividend == step->left.origin && !(is_wide && dividend & BPF_LOWER_HALF_ONLY);
    return is_same && over.immediate > 0 ? over.immediate : 0;
}

/* clang adds to a pointer by OR where it knows the lowest bits to be clear. */
static bool or_adds(const struct bpf_value *pointer, const struct bpf_value *number)
{
    struct bpf_bounds added = bpf_bounds_of(number);
    uint32_t clear = 1u << __builtin_ctz(pointer->least | 1u << pointer->step);

    return number->upper && added.least >= 0 && added.most < clear;
}

static bool check_pointer_arithmetic(struct step *step)
{
    struct bpf_instruction instruction = step->instruction;
    const struct bpf_value *left = &step->left, *right = &step->right;
    bool has_two = is_pointer(left) && is_pointer(right);

    if (instruction.operation == BPF_OR && !is_pointer(right) && or_adds(left, right))
        instruction.operation = BPF_ADD;
    bool moves = instruction.operation == BPF_MOV || (instruction.operation == BPF_ADD && !has_two) ||
                 (instruction.operation == BPF_SUB && is_pointer(left));
    if (!REQUIRE(step->job, ARITHMETIC, moves && instruction.is_wide))
        return false;
    struct bpf_value result = bpf_compute(&instruction, *left, *right);
    if (has_two && !REQUIRE(step->job, DIFFERENCE, share_a_region(left, right) && result.upper))
        return false;
    result.kind = has_two ? BPF_NUMBER : is_pointer(left) ? left->kind : right->kind;
    step->note->on_pointers = true;
    set_result(step, result);
    return true;
}

/* clang compares a byte under one mask, and then uses it under another. */
static void apply_masked_bound(const struct step *step, struct bpf_value *result)
{
    const struct bpf_masked *masked = &step->facts->masked;
    const struct bpf_instruction *instruction = &step->instruction;

    if (instruction->operation != BPF_AND || instruction->right != BPF_NONE || !masked->origin ||
        masked->origin != (step->left.origin & ~BPF_LOWER_HALF_ONLY))
        return;
    struct bpf_value bound =
        bpf_between(0, (int64_t)masked->most + ((uint32_t)instruction->immediate & ~masked->mask));
    bpf_learn(result, &bound, 0);
}

static bool check_arithmetic(struct step *step)
{
    const struct bpf_instruction *instruction = &step->instruction;

    if (is_pointer(&step->left) || is_pointer(&step->right))
        return check_pointer_arithmetic(step);
    /* A value loses its origin where paths join. Its next copy gives both a new one. */
    if (instruction->operation == BPF_MOV && instruction->right != BPF_NONE && !step->right.origin)
        step->right.origin = step->facts->values[instruction->right].origin = (uint16_t)(step->job->at + 1);
    int32_t modulus = modulus_of(step);
    struct bpf_value result =
        modulus ? bpf_between(0, modulus - 1) : bpf_compute(instruction, step->left, step->right);
    apply_masked_bound(step, &result);
    set_result(step, result);
    return true;
}

static bool check_address(struct step *step, struct bpf_reach *reach)
{
    struct bpf_job *job = step->job;
    const struct bpf_value *pointer = &step->left;
    struct bpf_bounds region = region_of(job->terms, pointer->kind), offsets = bpf_bounds_of(pointer);
    unsigned bytes = step->instruction.bytes, stride = 1u << pointer->step;
    int64_t first = offsets.least + step->instruction.offset, last = offsets.most + step->instruction.offset;

    if (!REQUIRE(job, NOT_POINTER, is_pointer(pointer)) ||
        !REQUIRE(job, BEYOND, pointer->upper && last + bytes <= region.most) ||
        !REQUIRE(job, BELOW, first >= region.least) ||
        !REQUIRE(job, ALIGNMENT, stride >= bytes && !((uint32_t)first & (bytes - 1))))
        return false;
    *reach =
        (struct bpf_reach){(unsigned)(first - region.least), (unsigned)(last - region.least), stride, bytes};
    if (pointer->kind == BPF_TO_STACK && -first > job->stack_bytes)
        job->stack_bytes = (unsigned)-first;
    step->note->on_device = !!(pointer->kind & DEVICES);
    return !step->note->on_device || (REQUIRE(job, DEVICE_WIDTH, bytes <= 4) &&
                                      REQUIRE(job, DEVICE_ATOMIC, step->instruction.operation != BPF_ATOMIC));
}

/* Only the stack keeps what was stored. State and devices may give any number. */
static bool check_load(struct step *step, struct bpf_reach reach)
{
    struct bpf_value loaded = bpf_any(reach.bytes, step->instruction.is_signed);

    if (step->left.kind == BPF_TO_STACK) {
        const struct bpf_value *spill = bpf_stack_spill(step->facts, reach);
        if (spill && !step->instruction.is_signed)
            loaded = reach.bytes == 8 ? *spill : bpf_lower_half(*spill);
        else if (!REQUIRE(step->job, STACK_READ, bpf_stack_is_readable(step->facts, reach)))
            return false;
    }
    set_result(step, loaded);
    return true;
}

static bool check_store(struct step *step, struct bpf_reach reach)
{
    bool on_stack = step->left.kind == BPF_TO_STACK;

    step->note->on_pointers = is_pointer(&step->right);
    if (!REQUIRE(step->job, LEAK,
                 !is_pointer(&step->right) || (on_stack && reach.bytes == 8 && reach.first == reach.last)))
        return false;
    if (on_stack)
        bpf_stack_write(step->facts, reach, &step->right);
    return true;
}

static bool check_atomic(struct step *step, struct bpf_reach reach)
{
    struct bpf_value any = bpf_any(reach.bytes, false), expected = any;

    if (bpf_compares_and_exchanges(&step->instruction) && !read_register(step, 0, &expected))
        return false;
    if (!REQUIRE(step->job, LEAK, !is_pointer(&step->right)) ||
        !REQUIRE(step->job, COMPARISON, !is_pointer(&expected)))
        return false;
    if (step->left.kind == BPF_TO_STACK) {
        if (!REQUIRE(step->job, STACK_READ, bpf_stack_is_readable(step->facts, reach)))
            return false;
        bpf_stack_write(step->facts, reach, &any);
    }
    set_result(step, any);
    return true;
}

static void join_facts(struct bpf_facts *facts, const struct bpf_facts *other)
{
    for (unsigned i = 0; i < BPF_REGISTERS; i++)
        bpf_join(&facts->values[i], &other->values[i]);
    bpf_stack_join(facts, other);
    if (memcmp(&facts->masked, &other->masked, sizeof facts->masked) != 0)
        facts->masked.origin = 0;
}

static unsigned find_target(const struct bpf_workspace *workspace, unsigned target)
{
    unsigned i = 0;

    while (i < BPF_MOST_OPEN_TARGETS && workspace->checking.targets[i] != target)
        i++;
    return i;
}

static bool send_ahead(struct step *step, const struct bpf_facts *facts)
{
    struct bpf_workspace *workspace = step->job->workspace;
    unsigned i = find_target(workspace, step->instruction.target);

    step->note->may_jump = true;
    if (i < BPF_MOST_OPEN_TARGETS) {
        join_facts(&workspace->checking.ahead[i], facts);
        return true;
    }
    i = find_target(workspace, 0);
    if (!REQUIRE(step->job, OPEN_TARGETS, i < BPF_MOST_OPEN_TARGETS))
        return false;
    workspace->checking.targets[i] = (uint16_t)step->instruction.target;
    workspace->checking.ahead[i] = *facts;
    return true;
}

/* What a comparison shows of a value also holds for its copies, and for what it is a fixed distance from. */
static void narrow(const struct bpf_job *job, struct bpf_facts *facts, unsigned number,
                   const struct bpf_value *value)
{
    unsigned origin = value->origin & ~BPF_LOWER_HALF_ONLY;
    struct bpf_instruction maker;

    if (number == BPF_NONE)
        return;
    facts->values[number] = *value;
    unsigned source = origin ? left_origin_of(job, origin) & ~BPF_LOWER_HALF_ONLY : 0;
    if (made_by(job, origin, BPF_AND, &maker)) {
        struct bpf_value lower = bpf_lower_half(*value);
        facts->masked =
            (struct bpf_masked){source, (uint32_t)maker.immediate, (uint32_t)bpf_bounds_of(&lower).most};
    }
    unsigned addend = made_by(job, origin, BPF_ADD, &maker) ? source : 0;
    for (unsigned i = 0; origin && i < BPF_REGISTERS + BPF_MOST_SPILLS; i++) {
        struct bpf_value *other = &facts->values[i];
        unsigned its_origin = other->origin & ~BPF_LOWER_HALF_ONLY;
        if (other->origin == origin && value->origin == origin)
            other->upper |= value->upper;
        if (its_origin == origin)
            bpf_learn(other, value, 0);
        else if (addend && its_origin == addend)
            bpf_learn(other, value, (uint32_t)maker.immediate);
    }
}

static bool may_hold(const struct step *step, enum bpf_relation relation, struct bpf_facts *facts)
{
    struct bpf_instruction branch = step->instruction;
    struct bpf_value left = step->left, right = step->right;

    if (is_pointer(&left) != is_pointer(&right))
        return relation == BPF_NE;
    branch.is_signed |= is_pointer(&left); /* Offsets on the stack are negative. */
    if (!bpf_assume(&branch, relation, &left, &right))
        return false;
    narrow(step->job, facts, branch.left, &left);
    narrow(step->job, facts, branch.right, &right);
    return true;
}

static bool is_inside_or_null(const struct step *step, const struct bpf_value *value)
{
    struct bpf_bounds bounds = bpf_bounds_of(value), region = {0, 0};

    if (is_pointer(value))
        region = region_of(step->job->terms, value->kind);
    return value->upper && bounds.least >= region.least && bounds.most <= region.most;
}

/* Whether the answer is the same wherever the regions lie. */
static bool hides_addresses(const struct step *step)
{
    const struct bpf_instruction *branch = &step->instruction;

    if (!branch->is_wide || branch->is_signed || !is_inside_or_null(step, &step->left) ||
        !is_inside_or_null(step, &step->right))
        return false;
    if (is_pointer(&step->left) != is_pointer(&step->right))
        return branch->variant <= BPF_NE;
    return share_a_region(&step->left, &step->right) && branch->variant < BPF_SOME_BIT;
}

static bool check_branch(struct step *step)
{
    struct bpf_facts *if_taken = &step->job->workspace->checking.if_taken;
    enum bpf_relation relation = step->instruction.variant;

    step->note->on_pointers = is_pointer(&step->left) || is_pointer(&step->right);
    if (step->note->on_pointers && !REQUIRE(step->job, COMPARISON, hides_addresses(step)))
        return false;
    *if_taken = *step->facts;
    bool may_jump = may_hold(step, relation, if_taken);
    /* If neither can be, nothing comes here. The native code must still lead to something checked. */
    step->note->may_go_on = may_hold(step, relation ^ 1, step->facts) || !may_jump;
    return !may_jump || send_ahead(step, if_taken);
}

static bool check_instruction(struct step *step)
{
    const struct bpf_instruction *instruction = &step->instruction;
    struct bpf_note *note = step->note;
    struct bpf_reach reach;

    if (!read_register(step, instruction->left, &step->left) ||
        !read_register(step, instruction->right, &step->right))
        return false;
    note->is_reached = true;
    note->may_go_on = instruction->operation < BPF_JUMP;
    note->left_upper = step->left.upper;
    note->left_origin = step->left.origin;
    note->right_upper = step->right.upper;
    struct bpf_value lower = bpf_lower_half(step->right);
    note->right_is_below_32 = bpf_bounds_of(&lower).most < 32;

    switch (instruction->operation) {
    case BPF_CONSTANT:
        set_result(step, bpf_constant((uint64_t)(uint32_t)instruction->upper_immediate << 32 |
                                      (uint32_t)instruction->immediate));
        return true;
    case BPF_LOAD:
        return check_address(step, &reach) && check_load(step, reach);
    case BPF_STORE:
        return check_address(step, &reach) && check_store(step, reach);
    case BPF_ATOMIC:
        return check_address(step, &reach) && check_atomic(step, reach);
    case BPF_JUMP:
        return send_ahead(step, step->facts);
    case BPF_BRANCH:
        return check_branch(step);
    case BPF_EXIT:
        return REQUIRE(step->job, RESULT, !is_pointer(&step->right));
    default:
        return check_arithmetic(step);
    }
}

static void set_arguments(struct bpf_facts *facts, const struct bpf_terms *terms)
{
    memset(facts, 0, sizeof *facts);
    for (unsigned i = 0; i < BPF_REGISTERS; i++) {
        facts->values[i] = bpf_constant(0);
        facts->values[i].kind = BPF_UNWRITTEN;
    }
    facts->values[1].kind = BPF_TO_REGISTERS;
    facts->values[2].kind = BPF_TO_STATE;
    facts->values[3].kind = terms->other_bytes ? BPF_TO_OTHER : BPF_NUMBER;
    facts->values[BPF_FRAME_POINTER].kind = BPF_TO_STACK;
}

bool bpf_check_safety(struct bpf_job *job)
{
    struct bpf_workspace *workspace = job->workspace;
    struct step step = {.job = job, .facts = &workspace->checking.here};
    bool is_reached = true;

    set_arguments(step.facts, job->terms);
    memset(workspace->checking.targets, 0, sizeof workspace->checking.targets);
    for (job->at = 0; job->at < job->length; job->at = step.instruction.next) {
        step.instruction = bpf_decode(job, job->at);
        step.note = bpf_note(job);
        unsigned i = step.note->is_target ? find_target(workspace, job->at) : BPF_MOST_OPEN_TARGETS;
        if (i < BPF_MOST_OPEN_TARGETS) {
            if (is_reached)
                join_facts(step.facts, &workspace->checking.ahead[i]);
            else
                *step.facts = workspace->checking.ahead[i];
            workspace->checking.targets[i] = 0;
        } else if (!is_reached) {
            continue;
        }
        if (!check_instruction(&step))
            return false;
        is_reached = step.note->may_go_on;
        if (!REQUIRE(job, END, !is_reached || step.instruction.next < job->length))
            return false;
    }
    return true;
}
