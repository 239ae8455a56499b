#include "instruction.h"

#include <string.h>

enum { CLASS_LD, CLASS_LDX, CLASS_ST, CLASS_STX, CLASS_ALU, CLASS_JMP, CLASS_JMP32, CLASS_ALU64 };
enum { MODE_MEM = 3, MODE_MEMSX = 4, MODE_ATOMIC = 6 };
enum { FROM_REGISTER = 8, FETCH = 1 };
enum { OPCODE_JA = 0x05, OPCODE_LONG_JA = 0x06, OPCODE_LDDW = 0x18, OPCODE_CALL = 0x85, OPCODE_EXIT = 0x95 };

/* Both CPUs and every host are little-endian, as programs are. */
struct slot {
    uint8_t opcode;
    uint8_t destination : 4, source : 4;
    int16_t offset;
    int32_t immediate;
};
_Static_assert(sizeof(struct slot) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "a slot is copied as it is");

static struct slot slot_at(const struct bpf_job *job, unsigned at)
{
    struct slot slot;
    memcpy(&slot, job->program + sizeof slot * at, sizeof slot);
    return slot;
}

/* Each parser returns whether the encoding is valid, which needs every unused field to be zero. */
static bool parse_right(struct slot slot, bool is_register, struct bpf_instruction *out)
{
    out->right = is_register ? slot.source : BPF_NONE;
    return is_register ? !slot.immediate : !slot.source;
}

static bool parse_byte_order(struct slot slot, struct bpf_instruction *out)
{
    bool swaps = out->is_wide || slot.opcode & FROM_REGISTER;
    bool is_valid = !(out->is_wide && slot.opcode & FROM_REGISTER) && !slot.source && !slot.offset;

    out->bytes = (uint8_t)(slot.immediate / 8);
    out->is_wide = slot.immediate == 64;
    if (!swaps && slot.immediate == 16) {
        out->operation = BPF_AND;
        out->immediate = UINT16_MAX;
    } else if (!swaps) {
        out->operation = BPF_MOV;
        out->right = out->left;
        out->left = BPF_NONE;
    }
    return is_valid && (slot.immediate == 16 || slot.immediate == 32 || slot.immediate == 64);
}

static bool parse_arithmetic(struct slot slot, struct bpf_instruction *out)
{
    out->operation = slot.opcode >> 4;
    out->result = out->left = slot.destination;
    if (out->operation == BPF_SWAP)
        return parse_byte_order(slot, out);
    if (out->operation > BPF_SWAP || !parse_right(slot, slot.opcode & FROM_REGISTER, out))
        return false;
    if (out->operation == BPF_MOV)
        out->left = BPF_NONE;
    if (out->operation == BPF_MOV && slot.offset) {
        out->operation = BPF_EXTEND;
        out->bytes = (uint8_t)(slot.offset / 8);
        return out->right != BPF_NONE &&
               (slot.offset == 8 || slot.offset == 16 || (slot.offset == 32 && out->is_wide));
    }
    if (out->operation == BPF_NEG && (out->right != BPF_NONE || slot.immediate))
        return false;
    out->is_signed = bpf_divides(out) && slot.offset == 1;
    return out->is_signed || !slot.offset;
}

static bool parse_jump(struct slot slot, struct bpf_instruction *out)
{
    enum { KNOWN = 8, SIGNED = 16 };
    static const uint8_t relations[16] = {
        [1] = KNOWN | BPF_EQ,  [2] = KNOWN | BPF_GT,   [3] = KNOWN | BPF_GE,   [4] = KNOWN | BPF_SOME_BIT,
        [5] = KNOWN | BPF_NE,  [6] = SIGNED | BPF_GT,  [7] = SIGNED | BPF_GE,  [10] = KNOWN | BPF_LT,
        [11] = KNOWN | BPF_LE, [12] = SIGNED | BPF_LT, [13] = SIGNED | BPF_LE,
    };
    bool has_registers = slot.source || slot.destination;

    if (slot.opcode == OPCODE_EXIT) {
        out->operation = BPF_EXIT;
        out->right = 0;
        return !has_registers && !slot.offset && !slot.immediate;
    }
    out->target = out->next + (unsigned)(slot.opcode == OPCODE_LONG_JA ? slot.immediate : slot.offset);
    if (slot.opcode == OPCODE_JA || slot.opcode == OPCODE_LONG_JA) {
        out->operation = BPF_JUMP;
        return !has_registers && !(slot.opcode == OPCODE_JA ? slot.immediate : slot.offset);
    }
    unsigned relation = relations[slot.opcode >> 4];
    out->operation = BPF_BRANCH;
    out->variant = relation % KNOWN;
    out->is_signed = relation & SIGNED;
    out->left = slot.destination;
    return parse_right(slot, slot.opcode & FROM_REGISTER, out) && relation;
}

static bool parse_atomic(struct slot slot, struct bpf_instruction *out)
{
    unsigned code = (uint32_t)slot.immediate >> 4;
    bool fetches = slot.immediate & FETCH;

    out->operation = BPF_ATOMIC;
    out->variant = (uint8_t)code;
    out->right = slot.source;
    if (fetches)
        out->result = code == BPF_COMPARE_EXCHANGE ? 0 : slot.source;
    bool computes = code == BPF_ADD || code == BPF_OR || code == BPF_AND || code == BPF_XOR;
    bool exchanges = fetches && (code == BPF_EXCHANGE || code == BPF_COMPARE_EXCHANGE);
    return (computes || exchanges) && !(slot.immediate & 0xe) && out->bytes >= 4;
}

static bool parse_access(struct slot slot, struct bpf_instruction *out)
{
    static const uint8_t sizes[] = {4, 2, 1, 8};
    unsigned class = slot.opcode & 7, mode = slot.opcode >> 5;

    out->bytes = sizes[slot.opcode >> 3 & 3];
    out->is_wide = out->bytes == 8;
    if (class == CLASS_LDX) {
        out->operation = BPF_LOAD;
        out->result = slot.destination;
        out->left = slot.source;
        out->is_signed = mode == MODE_MEMSX;
        return !slot.immediate && (mode == MODE_MEM || (out->is_signed && !out->is_wide));
    }
    out->left = slot.destination;
    if (class == CLASS_STX && mode == MODE_ATOMIC)
        return parse_atomic(slot, out);
    out->operation = BPF_STORE;
    return parse_right(slot, class == CLASS_STX, out) && mode == MODE_MEM;
}

static bool parse(const struct bpf_job *job, unsigned at, struct bpf_instruction *out)
{
    struct slot slot = slot_at(job, at);
    unsigned class = slot.opcode & 7;

    *out = (struct bpf_instruction){
        .result = BPF_NONE,
        .left = BPF_NONE,
        .right = BPF_NONE,
        .is_wide = class == CLASS_ALU64 || class == CLASS_JMP || class == CLASS_LD,
        .offset = slot.offset,
        .immediate = slot.immediate,
        .next = at + 1,
    };
    switch (class) {
    case CLASS_LD:
        out->operation = BPF_CONSTANT;
        out->result = slot.destination;
        out->next++;
        return slot.opcode == OPCODE_LDDW && !slot.source && !slot.offset;
    case CLASS_ALU:
    case CLASS_ALU64:
        return parse_arithmetic(slot, out);
    case CLASS_JMP:
    case CLASS_JMP32:
        return parse_jump(slot, out);
    default:
        return parse_access(slot, out);
    }
}

static bool has_second_slot(const struct bpf_job *job)
{
    if (job->at + 1 == job->length)
        return false;
    struct slot second = slot_at(job, job->at + 1);
    return !second.opcode && !second.destination && !second.source && !second.offset;
}

static bool check_target(struct bpf_job *job, unsigned target)
{
    if (!REQUIRE(job, BACKWARD, (int32_t)(target - job->at - 1) >= 0) ||
        !REQUIRE(job, JUMP_OUT, target < job->length))
        return false;
    job->workspace->notes[target].is_target = true;
    return true;
}

bool bpf_check_form(struct bpf_job *job)
{
    struct bpf_instruction instruction;

    memset(job->workspace->notes, 0, sizeof job->workspace->notes);
    for (job->at = 0; job->at < job->length; job->at = instruction.next) {
        struct slot slot = slot_at(job, job->at);
        bool calls = (slot.opcode & ~FROM_REGISTER) == OPCODE_CALL;
        bool is_valid = parse(job, job->at, &instruction);

        if (!REQUIRE(job, CALL, !calls) || !REQUIRE(job, ENCODING, is_valid || calls) ||
            !REQUIRE(job, REGISTER, slot.destination < BPF_REGISTERS && slot.source < BPF_REGISTERS) ||
            !REQUIRE(job, FRAME_POINTER, instruction.result != BPF_FRAME_POINTER))
            return false;
        if (instruction.operation == BPF_CONSTANT) {
            if (!REQUIRE(job, CONSTANT, has_second_slot(job)))
                return false;
            bpf_note(job)[1].is_second_slot = true;
        }
        bool jumps = instruction.operation == BPF_JUMP || instruction.operation == BPF_BRANCH;
        if (jumps && !check_target(job, instruction.target))
            return false;
    }
    for (job->at = 0; job->at < job->length; job->at = instruction.next) {
        (void)parse(job, job->at, &instruction);
        if (!REQUIRE(job, JUMP_INSIDE, !job->workspace->notes[instruction.target].is_second_slot))
            return false;
    }
    return true;
}

/* Whether an instruction starts at `at` that is only ever reached from one in the slot before. */
static bool follows_directly(const struct bpf_job *job, unsigned at)
{
    const struct bpf_note *notes = job->workspace->notes;
    return at > 0 && at < job->length && !notes[at].is_target && !notes[at - 1].is_second_slot;
}

static unsigned width_of(const struct bpf_instruction *instruction) { return instruction->is_wide ? 64 : 32; }

/* clang widens a number by a shift up and a shift down. Taken singly, they would lose its range. */
static bool widens(const struct bpf_instruction *up, const struct bpf_instruction *down)
{
    unsigned kept = width_of(up) - (unsigned)up->immediate;

    return up->operation == BPF_LSH && (down->operation == BPF_RSH || down->operation == BPF_ARSH) &&
           up->right == BPF_NONE && down->right == BPF_NONE && up->result == down->result &&
           up->is_wide == down->is_wide && (kept == 8 || kept == 16 || (kept == 32 && up->is_wide));
}

static void make_unary(struct bpf_instruction *instruction, enum bpf_operation operation)
{
    instruction->operation = operation;
    instruction->right = instruction->left;
    instruction->left = BPF_NONE;
}

static void rewrite_shift_up(struct bpf_instruction *up, bool keeps_sign)
{
    unsigned kept = width_of(up) - (unsigned)up->immediate;

    up->bytes = (uint8_t)(kept / 8);
    up->is_wide &= keeps_sign;
    if (keeps_sign || kept == 32) {
        make_unary(up, keeps_sign ? BPF_EXTEND : BPF_MOV);
    } else {
        up->operation = BPF_AND;
        up->immediate = (1 << kept) - 1;
    }
}

static void rewrite_shift_down(struct bpf_instruction *down, int32_t up_by)
{
    down->immediate = (int32_t)((unsigned)down->immediate % width_of(down)) - up_by;
    if (down->immediate < 0) {
        down->operation = BPF_LSH;
        down->immediate = -down->immediate;
    }
}

static void simplify_immediate(struct bpf_instruction *instruction)
{
    enum bpf_operation operation = instruction->operation;
    int32_t by = instruction->immediate;

    if (operation == BPF_LSH || operation == BPF_RSH || operation == BPF_ARSH) {
        instruction->immediate = (int32_t)((unsigned)by % width_of(instruction));
        if (!instruction->immediate)
            make_unary(instruction, BPF_MOV);
    } else if (!bpf_divides(instruction)) {
        return;
    } else if (by == (operation == BPF_DIV)) { /* x / 1 and x % 0 */
        make_unary(instruction, BPF_MOV);
    } else if (!by) {
        instruction->operation = BPF_AND;
    } else if (by > 0 && !(by & (by - 1)) && !instruction->is_signed) {
        instruction->operation = operation == BPF_DIV ? BPF_RSH : BPF_AND;
        instruction->immediate = operation == BPF_DIV ? __builtin_ctz((unsigned)by) : by - 1;
    }
}

/* Thumb has three operands where eBPF has two. Once its reader takes the original, a copy is dead. */
static void bypass_copy(struct bpf_instruction *reader, const struct bpf_instruction *copy)
{
    if (copy->operation != BPF_MOV || copy->right == BPF_NONE || copy->result != reader->result ||
        (!copy->is_wide && reader->is_wide && reader->operation != BPF_EXTEND))
        return;
    if (reader->left == copy->result)
        reader->left = copy->right;
    if (reader->right == copy->result)
        reader->right = copy->right;
}

struct bpf_instruction bpf_decode(const struct bpf_job *job, unsigned at)
{
    struct bpf_instruction instruction, neighbour;

    (void)parse(job, at, &instruction);
    if (instruction.operation == BPF_CONSTANT)
        instruction.upper_immediate = slot_at(job, at + 1).immediate;
    if (instruction.operation >= BPF_CONSTANT)
        return instruction;
    if (follows_directly(job, at + 1) && parse(job, at + 1, &neighbour) && widens(&instruction, &neighbour))
        rewrite_shift_up(&instruction, neighbour.operation == BPF_ARSH);
    bool has_forerunner = follows_directly(job, at) && parse(job, at - 1, &neighbour);
    if (has_forerunner && widens(&neighbour, &instruction))
        rewrite_shift_down(&instruction, neighbour.immediate);
    if (instruction.right == BPF_NONE)
        simplify_immediate(&instruction);
    if (has_forerunner)
        bypass_copy(&instruction, &neighbour);
    return instruction;
}
