#include "generator.h"

#include <string.h>

#define PICK(...) ((const int[]){__VA_ARGS__}[below(sizeof((const int[]){__VA_ARGS__}) / sizeof(int))])

/* Between two statements, each register has the same role on every path. */
static struct {
    struct program *program;
    const struct world *world;
    unsigned pointer[STACK + 1], numbers[10], number_count;
    unsigned stack_bytes; /* These are written at the start. */
} plan;

static unsigned put(unsigned opcode, unsigned dst, unsigned src, int offset, int32_t imm)
{
    CHECK(plan.program->length < LONGEST_PROGRAM);
    plan.program->at[plan.program->length] = (struct insn){(uint8_t)opcode, dst, src, (int16_t)offset, imm};
    return plan.program->length++;
}

static void land(unsigned jump)
{
    struct insn *insn = &plan.program->at[jump];
    int distance = (int)(plan.program->length - jump - 1);

    if (insn->opcode == (JMP32 | JA))
        insn->imm = distance;
    else
        insn->offset = (int16_t)distance;
}

static unsigned any_number(void)
{
    CHECK(plan.number_count > 0);
    return plan.numbers[below(plan.number_count)];
}

static unsigned any_width(void) { return PICK(ALU, ALU64); }
static unsigned sized(unsigned bytes) { return bytes == 4 ? 0 : bytes == 2 ? 8 : bytes == 1 ? 16 : 24; }

static struct insn with_any_source(unsigned opcode)
{
    return one_in(2) ? (struct insn){.opcode = (uint8_t)(opcode | BY_REGISTER)}
                     : (struct insn){.opcode = (uint8_t)opcode, .imm = (int32_t)awkward()};
}

struct insn any_arithmetic(void)
{
    unsigned code = below(14) << 4, width = any_width();
    struct insn insn = with_any_source(code | width);

    if (code == NEG)
        return (struct insn){.opcode = (uint8_t)(NEG | width)};
    if (code == END)
        return (struct insn){.opcode = PICK(END | ALU, END | ALU | BY_REGISTER, END | ALU64),
                             .imm = 16 << below(3)};
    if (code == DIV || code == MOD)
        insn.offset = one_in(2);
    if (code == MOV && insn.opcode & BY_REGISTER && one_in(2))
        insn.offset = (int16_t)(8 << below(width == ALU ? 2 : 3));
    return insn;
}

struct insn any_comparison(void)
{
    return with_any_source(PICK(JMP, JMP32) |
                           PICK(JEQ, JGT, JGE, JSET, JNE, JSGT, JSGE, JLT, JLE, JSLT, JSLE));
}

static unsigned put_on(struct insn insn, unsigned dst)
{
    bool has_source = insn.opcode & BY_REGISTER && (insn.opcode & 0xf7) != (END | ALU);
    return put(insn.opcode, dst, has_source ? any_number() : 0, insn.offset, insn.imm);
}

static void put_fresh_number(unsigned dst)
{
    unsigned bytes = PICK(1, 2, 4, 4, 8, 8);
    uint64_t constant = awkward();

    if (one_in(8)) {
        put(LDDW, dst, 0, 0, (int32_t)constant);
        put(0, 0, 0, 0, (int32_t)(constant >> 32));
    } else if (one_in(8)) {
        put(any_width() | MOV, dst, 0, 0, (int32_t)constant);
    } else {
        put(LDX | sized(bytes) | (bytes < 8 && one_in(3) ? MEMSX : MEM), dst, plan.pointer[STATE],
            8 * (int)below(8), 0);
    }
}

static void put_arithmetic(void)
{
    unsigned dst = any_number(), width = any_width();

    if (one_in(4))
        put(any_width() | MOV | BY_REGISTER, dst, any_number(), 0, 0);
    if (one_in(8)) {
        int32_t up = PICK(16, 24, 32, 32, 48, 56);
        put(width | LSH, dst, 0, 0, up);
        put(width | PICK(RSH, ARSH), dst, 0, 0, one_in(2) ? up : (int32_t)below(64));
    } else {
        put_on(any_arithmetic(), dst);
    }
}

static void put_access(enum region region, unsigned base, int offset, unsigned bytes, unsigned loaded)
{
    if (bytes >= 4 && (region == STATE || region == STACK || one_in(50)) && one_in(4))
        put(STX | ATOMIC | sized(bytes), base, any_number(), offset,
            one_in(3) ? PICK(XCHG, CMPXCHG) : PICK(ADD, OR, AND, XOR) | one_in(2));
    else if (one_in(2))
        put(LDX | sized(bytes) | (bytes < 8 && one_in(3) ? MEMSX : MEM), loaded, base, offset, 0);
    else if (one_in(4))
        put(ST | MEM | sized(bytes), base, 0, offset, (int32_t)awkward());
    else
        put(STX | MEM | sized(bytes), base, any_number(), offset, 0);
}

static unsigned size_of(enum region region)
{
    return region == STACK ? plan.stack_bytes : plan.world->size[region];
}
static int start_of(enum region region) { return region == STACK ? -(int)plan.stack_bytes : 0; }

static enum region any_region(void)
{
    enum region region = REGISTERS + below(4);
    return size_of(region) ? region : STATE;
}

static unsigned log_of_any_width(enum region region)
{
    return below(region == STATE || region == STACK ? 4 : 3);
}

static void put_fixed_access(void)
{
    enum region region = any_region();
    unsigned bytes = 1u << log_of_any_width(region);

    put_access(region, plan.pointer[region], start_of(region) + (int)(bytes * below(size_of(region) / bytes)),
               bytes, any_number());
}

/* Brings `index` below `count`, or leaves jumps for the cases in which it is not. Returns how many. */
static unsigned put_bound(unsigned index, unsigned copy, int32_t count, unsigned jumps[2])
{
    unsigned width = any_width(), class = width == ALU ? JMP32 : JMP, jump_count = 0;

    switch (below(8)) {
    case 0:
        put(width | AND, index, 0, 0, count - 1);
        return 0;
    case 1:
        put(width | MOD, index, 0, 0, count);
        return 0;
    case 2:
        put(width | RSH, index, 0, 0, (width == ALU ? 1 : 33) + __builtin_clz((unsigned)count | 2));
        return 0;
    case 3:
        put(width | MOV | BY_REGISTER, copy, index, 0, 0);
        put(width | DIV, copy, 0, 0, count);
        put(width | MUL, copy, 0, 0, count);
        put(width | SUB | BY_REGISTER, index, copy, 0, 0);
        return 0;
    case 4:
        put(ALU | MOV | BY_REGISTER, copy, index, 0, 0);
        put(ALU | ADD, copy, 0, 0, 7);
        jumps[jump_count++] = put(JMP32 | JLT, copy, 0, 0, 7);
        jumps[jump_count++] = put(JMP32 | JGE, copy, 0, 0, count + 7);
        width = ALU;
        break;
    case 5:
        put(width | MOV | BY_REGISTER, index, index, width == ALU ? 0 : 32, 0);
        jumps[jump_count++] = put(class | JSLT, index, 0, 0, 0);
        jumps[jump_count++] = put(class | JSGE, index, 0, 0, count);
        break;
    case 6:
        put(width | MOV | BY_REGISTER, copy, index, 0, 0);
        put(width | AND, copy, 0, 0, PICK(255, 255, 254, 252));
        jumps[jump_count++] = put(class | JGT, copy, 0, 0, count - 1);
        put(width | AND, index, 0, 0, 255);
        break;
    default:
        put(width | MOV | BY_REGISTER, copy, index, 0, 0);
        jumps[jump_count++] = put(class | JGT, PICK(index, copy), 0, 0, count - 1);
    }
    put(width | MOV | BY_REGISTER, index, index, 0, 0);
    return jump_count;
}

static void put_indexed_access(void)
{
    enum region region = any_region();
    unsigned log = log_of_any_width(region), slots = size_of(region) >> log, jumps[2];
    CHECK(slots > 0 && plan.number_count > 1);
    unsigned count = 1 + below(slots);
    unsigned first = below(plan.number_count), index = plan.numbers[first],
             pointer = plan.numbers[(first + 1) % plan.number_count];
    int offset = start_of(region) + (int)(PICK(0, slots - count) << log),
        moved = one_in(4) ? (int)below(600) - 300 : 0;

    for (unsigned n = below(3); n > 0; n--)
        put_on(any_arithmetic(), index);
    unsigned jump_count = put_bound(index, pointer, (int32_t)(count + one_in(40)), jumps);
    if (one_in(2))
        put(any_width() | LSH, index, 0, 0, (int32_t)log);
    else
        put(any_width() | MUL, index, 0, 0, 1 << log);
    put(ALU64 | MOV | BY_REGISTER, pointer, plan.pointer[region], 0, 0);
    if (moved)
        put(ALU64 | ADD, pointer, 0, 0, moved);
    put(ALU64 | (count << log <= 8 && !moved && one_in(2) ? OR : ADD) | BY_REGISTER, pointer, index, 0, 0);
    if (one_in(8) && !moved && region != STACK) {
        unsigned jump =
            put(JMP | BY_REGISTER | PICK(JEQ, JNE, JGT, JGE, JLT, JLE), pointer, plan.pointer[region], 0, 0);
        put(ALU64 | XOR, index, 0, 0, 0x55);
        land(jump);
    }
    unsigned access = plan.program->length;
    put_access(region, pointer, offset - moved, 1u << log, index);
    if (plan.program->at[access].src == pointer && (plan.program->at[access].opcode & 7) == STX)
        plan.program->at[access].src = index;
    put(ALU64 | SUB | BY_REGISTER, pointer, plan.pointer[region], 0, 0);
    while (jump_count)
        land(jumps[--jump_count]);
}

static void put_spill(void)
{
    unsigned name = one_in(2) ? any_number() : plan.pointer[PICK(REGISTERS, STATE)];
    int offset = -(int)plan.stack_bytes - 8 * (1 + (int)below(12));

    put(STX | MEM | sized(8), 10, name, offset, 0);
    put(ALU64 | MOV, name, 0, 0, 1);
    put_arithmetic();
    put(LDX | MEM | sized(8), name, 10, offset, 0);
}

static void put_exit(void)
{
    for (unsigned i = 0, rarity = 1 + below(3); i < plan.number_count; i++) {
        if (one_in(rarity))
            put(STX | MEM | sized(rarity == 2 ? 4 : 8), plan.pointer[STATE], plan.numbers[i],
                8 * (int)(i % 8), 0);
    }
    put(any_width() | MOV | BY_REGISTER, 0, any_number(), 0, 0);
    put(JMP | EXIT, 0, 0, 0, 0);
}

static void put_statements(unsigned count)
{
    unsigned open[8], open_count = 0;

    while (count-- && plan.program->length < 440) {
        unsigned choice = below(20);
        if (choice < 8) {
            put_arithmetic();
        } else if (choice < 11) {
            put_fixed_access();
        } else if (choice < 13) {
            put_indexed_access();
        } else if (choice == 13) {
            one_in(2) ? put_spill() : put_fresh_number(any_number());
        } else if (choice < 17 && open_count < COUNT_OF(open)) {
            open[open_count++] = one_in(10) ? put(JMP | PICK(JEQ, JNE), plan.pointer[OTHER], 0, 0, 0)
                                            : put_on(any_comparison(), any_number());
        } else if (open_count) {
            unsigned chosen = below(open_count), jump = open[chosen];
            open[chosen] = open[--open_count];
            if (one_in(3))
                open[open_count++] = put(PICK(JMP, JMP32) | JA, 0, 0, 0, 0);
            else if (one_in(6))
                put_exit();
            land(jump);
        }
    }
    while (open_count)
        land(open[--open_count]);
}

void generate(struct program *program, const struct world *world)
{
    unsigned spare[] = {0, 4, 5, 6, 7, 8, 9};

    program->length = 0;
    plan = (typeof(plan)){.program = program, .world = world, .pointer = {0, 1, 2, 3, 10}};
    if (one_in(3)) {
        unsigned *moved = &plan.pointer[REGISTERS + below(3)], *place = &spare[1 + below(6)], old = *moved;
        put(ALU64 | MOV | BY_REGISTER, *place, old, 0, 0);
        *moved = *place;
        *place = old;
    }
    plan.number_count = one_in(3) ? COUNT_OF(spare) : 2 + below(5);
    for (unsigned i = 0; i < plan.number_count; i++)
        put_fresh_number(plan.numbers[i] = spare[i]);
    for (unsigned bytes = PICK(0, 8, 32, 80); plan.stack_bytes < bytes; plan.stack_bytes += 8)
        put(STX | MEM | sized(8), 10, any_number(), -8 - (int)plan.stack_bytes, 0);
    put_statements(1 + below(one_in(30) ? 200 : 25));
    put_exit();
}

void mutate(struct program *program)
{
    unsigned at = below(program->length);
    struct insn *insn = &program->at[at];

    switch (below(10)) {
    case 0:
        ((uint8_t *)insn)[below(sizeof *insn)] ^= 1u << below(8);
        break;
    case 1:
        insn->dst = below(11);
        break;
    case 2:
        insn->src = insn->src ? below(11) : 0;
        break;
    case 3:
        insn->offset = (int16_t)(insn->offset + PICK(-8, -4, -1, 1, 2, 4, 8, 256, -256));
        break;
    case 4:
        insn->imm = one_in(2) ? (int32_t)awkward() : (int32_t)((uint32_t)insn->imm + PICK(-1, 1));
        break;
    case 5:
        insn->opcode ^= one_in(2) ? (int)below(16) << 4 : PICK(3, 8, 16, 24);
        break;
    case 6:
        *insn = program->at[below(program->length)];
        break;
    case 7:
        if (program->length > 1)
            memmove(insn, insn + 1, (--program->length - at) * sizeof *insn);
        break;
    case 8:
        *insn = (struct insn){.opcode = JMP | JA};
        break;
    default:
        *insn = (struct insn){(uint8_t)any32(), below(16), below(16), (int16_t)awkward(), (int32_t)awkward()};
    }
}
