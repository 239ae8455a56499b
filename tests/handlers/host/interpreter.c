#include "interpreter.h"

#include <setjmp.h>

/* A pointer is its region and an offset, so there is no address to leak, only attempts to. */
struct word {
    uint64_t bits;
    enum region region;
    bool is_written;
};

static struct {
    struct word registers[11];
    struct word stack[STACK_BYTES]; /* One for each byte. */
    struct world *world;
    const char *trap;
    jmp_buf trapped;
} vm;

static void need(bool holds, const char *trap)
{
    if (holds)
        return;
    vm.trap = trap;
    longjmp(vm.trapped, 1);
}

static int64_t sign_extend(uint64_t bits, unsigned width)
{
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}
static uint64_t truncate_to(uint64_t bits, unsigned width) { return bits << (64 - width) >> (64 - width); }

static uint64_t divide(struct insn insn, uint64_t a, uint64_t b, unsigned width)
{
    bool is_quotient = (insn.opcode & 0xf0) == DIV;
    __int128 x = insn.offset ? (__int128)sign_extend(a, width) : (__int128)a,
             y = insn.offset ? (__int128)sign_extend(b, width) : (__int128)b;

    if (!y)
        return is_quotient ? 0 : a;
    return (uint64_t)(is_quotient ? x / y : x % y);
}

bool calculate(struct insn insn, uint64_t *dst, uint64_t src)
{
    unsigned width = (insn.opcode & 7) == ALU64 ? 64 : 32, code = insn.opcode & 0xf0;
    uint64_t a = truncate_to(*dst, width), b = truncate_to(src, width);

    switch (code) {
    case ADD:
        a += b;
        break;
    case SUB:
        a -= b;
        break;
    case MUL:
        a *= b;
        break;
    case OR:
        a |= b;
        break;
    case AND:
        a &= b;
        break;
    case XOR:
        a ^= b;
        break;
    case NEG:
        a = -a;
        break;
    case LSH:
        a <<= b % width;
        break;
    case RSH:
        a >>= b % width;
        break;
    case ARSH:
        a = (uint64_t)(sign_extend(a, width) >> b % width);
        break;
    case DIV:
    case MOD:
        a = divide(insn, a, b, width);
        break;
    case MOV:
        if (insn.offset && insn.offset != 8 && insn.offset != 16 && insn.offset != 32)
            return false;
        a = insn.offset ? (uint64_t)sign_extend(b, (unsigned)insn.offset) : b;
        break;
    case END:
        if (insn.imm != 16 && insn.imm != 32 && insn.imm != 64)
            return false;
        a = width == 64 || insn.opcode & BY_REGISTER ? __builtin_bswap64(*dst) >> (64 - insn.imm) : *dst;
        width = (unsigned)insn.imm;
        break;
    default:
        return false;
    }
    *dst = truncate_to(a, width);
    return true;
}

bool decide(struct insn insn, uint64_t dst, uint64_t src, bool *is_taken)
{
    unsigned width = (insn.opcode & 7) == JMP ? 64 : 32;
    uint64_t a = truncate_to(dst, width), b = truncate_to(src, width);
    int64_t x = sign_extend(a, width), y = sign_extend(b, width);
    int answers[16] = {-1, a == b, a > b, a >= b, !!(a & b), a != b, x > y, x >= y,
                       -1, -1,     a < b, a <= b, x < y,     x <= y, -1,    -1};

    *is_taken = answers[insn.opcode >> 4] == 1;
    return answers[insn.opcode >> 4] >= 0;
}

static struct word number(uint64_t bits) { return (struct word){bits, NOWHERE, true}; }

static struct word get(unsigned name)
{
    need(name <= 10, "no such register");
    need(vm.registers[name].is_written, "unwritten register");
    return vm.registers[name];
}

static void set(unsigned name, struct word word)
{
    need(name < 10, "no such register to write");
    vm.registers[name] = word;
}

static struct word source_of(struct insn insn)
{
    return insn.opcode & BY_REGISTER ? get(insn.src) : number((uint64_t)(int64_t)insn.imm);
}

static void do_arithmetic(struct insn insn)
{
    unsigned code = insn.opcode & 0xf0;
    struct word a = code == MOV ? number(0) : get(insn.dst), b = code == END ? number(0) : source_of(insn);
    bool is_plain = (insn.opcode & 7) == ALU64 && !insn.offset;
    bool is_identity = (code == END && insn.opcode == (ALU | END) && insn.imm == 64) ||
                       ((insn.opcode & 15) == ALU64 &&
                        (code == DIV   ? insn.imm == 1
                         : code == MOD ? !insn.imm
                                       : (code == LSH || code == RSH || code == ARSH) && insn.imm % 64 == 0));

    if (code == SUB && b.region)
        need(is_plain && a.region == b.region, "arithmetic on an address");
    else if (code == OR && a.region) /* Regions are aligned to 8 bytes. */
        need(is_plain && !b.region && b.bits < 8, "arithmetic on an address");
    else if ((a.region || b.region) && !is_identity)
        need(is_plain && (code == MOV || code == SUB || code == ADD) && !(a.region && b.region),
             "arithmetic on an address");
    need(calculate(insn, &a.bits, b.bits), "no such instruction");
    a.region = a.region && b.region ? NOWHERE : a.region | b.region;
    set(insn.dst, a);
}

static bool is_within(struct word word)
{
    return word.region == STACK ? -word.bits <= STACK_BYTES : word.bits <= vm.world->size[word.region];
}

static bool do_comparison(struct insn insn)
{
    struct word a = get(insn.dst), b = source_of(insn);
    unsigned code = insn.opcode & 0xf0;
    bool is_taken, is_order = code == JGT || code == JGE || code == JLT || code == JLE;

    if (a.region || b.region) {
        bool is_alike = a.region == b.region || (!is_order && (!a.region || !b.region));
        need((insn.opcode & 7) == JMP && is_alike && is_within(a) && is_within(b) &&
                 (is_order || code == JEQ || code == JNE),
             "comparison of an address");
        a.bits += (uint64_t)a.region << 32;
        b.bits += (uint64_t)b.region << 32;
    }
    need(decide(insn, a.bits, b.bits, &is_taken), "no such instruction");
    return is_taken;
}

static struct word access_stack(uint64_t offset, unsigned bytes, const struct word *stored)
{
    need(offset < STACK_BYTES && offset + bytes <= STACK_BYTES, "out of bounds");
    need(offset % bytes == 0, "unaligned");
    struct word *cells = &vm.stack[offset], loaded = number(0);
    for (unsigned i = 0; stored && i < bytes; i++)
        cells[i] = (struct word){stored->bits >> 8 * i & 0xff, stored->region, true};
    loaded.region = cells[0].region;
    for (unsigned i = 0; i < bytes; i++) {
        need(cells[i].is_written, "unwritten stack");
        need(cells[i].region == loaded.region && (bytes == 8 || !loaded.region), "part of an address");
        loaded.bits |= cells[i].bits << 8 * i;
    }
    return loaded;
}

static unsigned bytes_of(struct insn insn) { return (unsigned[]){4, 2, 1, 8}[insn.opcode >> 3 & 3]; }

static struct word access_memory(struct insn insn, struct word base, const struct word *stored)
{
    uint64_t offset = base.bits + (uint64_t)(int64_t)insn.offset, bits = stored ? stored->bits : 0;

    need(base.region, "not a pointer");
    if (base.region == STACK)
        return access_stack(offset + STACK_BYTES, bytes_of(insn), stored);
    need(!stored || !stored->region, "an address is stored");
    need(base.region == STATE || (bytes_of(insn) < 8 && (insn.opcode & 0xe0) != ATOMIC),
         "not one access to a device");
    const char *trap = world_access(vm.world, base.region, offset, bytes_of(insn), stored, &bits);
    need(!trap, trap);
    return number(bits);
}

static void do_atomic(struct insn insn)
{
    struct word base = get(insn.dst), fresh = get(insn.src), old = access_memory(insn, base, NULL);
    unsigned code = (uint32_t)insn.imm & ~(unsigned)FETCH;

    need(bytes_of(insn) >= 4, "no such instruction");
    need(!old.region && !fresh.region, "arithmetic on an address");
    if (insn.imm == CMPXCHG) {
        need(!get(0).region, "comparison of an address");
        if (truncate_to(get(0).bits, 8 * bytes_of(insn)) != old.bits)
            fresh = old;
    } else if (insn.imm != XCHG) {
        need(code == ADD || code == OR || code == AND || code == XOR, "no such instruction");
        (void)calculate((struct insn){.opcode = (uint8_t)(ALU64 | code)}, &fresh.bits, old.bits);
    }
    (void)access_memory(insn, base, &fresh);
    if (insn.imm & FETCH)
        set(insn.imm == CMPXCHG ? 0 : insn.src, old);
}

static void do_access(struct insn insn)
{
    unsigned class = insn.opcode & 7, mode = insn.opcode & 0xe0;

    if (class == STX && mode == ATOMIC) {
        do_atomic(insn);
    } else if (class == LDX) {
        need(mode == MEM || (mode == MEMSX && bytes_of(insn) < 8), "no such instruction");
        struct word loaded = access_memory(insn, get(insn.src), NULL);
        set(insn.dst, mode == MEM ? loaded : number((uint64_t)sign_extend(loaded.bits, 8 * bytes_of(insn))));
    } else {
        need(mode == MEM, "no such instruction");
        struct word stored = class == STX ? get(insn.src) : number((uint64_t)(int64_t)insn.imm);
        (void)access_memory(insn, get(insn.dst), &stored);
    }
}

static struct run run_to_exit(const struct insn *program, size_t length)
{
    for (size_t pc = 0, steps = 1;; steps++) {
        need(pc < length, "outside the program");
        need(steps <= length, "a loop");
        struct insn insn = program[pc++];
        unsigned class = insn.opcode & 7;

        if (insn.opcode == (JMP | EXIT)) {
            need(!get(0).region, "an address is returned");
            return (struct run){NULL, (uint32_t)get(0).bits, (uint32_t)steps};
        }
        if (class == LD) {
            need(insn.opcode == LDDW && pc < length && !program[pc].opcode, "no such instruction");
            set(insn.dst, number((uint64_t)(uint32_t)program[pc++].imm << 32 | (uint32_t)insn.imm));
        } else if (class == ALU || class == ALU64) {
            do_arithmetic(insn);
        } else if (insn.opcode == (JMP32 | JA)) {
            pc += (size_t)insn.imm;
        } else if (class == JMP || class == JMP32) {
            pc += insn.opcode == (JMP | JA) || do_comparison(insn) ? (size_t)insn.offset : 0;
        } else {
            do_access(insn);
        }
    }
}

struct run interpret(const struct insn *program, size_t length, struct world *world)
{
    for (unsigned i = 0; i < STACK_BYTES; i++)
        vm.stack[i] = (struct word){0};
    for (unsigned i = 0; i < COUNT_OF(vm.registers); i++)
        vm.registers[i] = (struct word){0};
    vm.world = world;
    vm.registers[1] = (struct word){0, REGISTERS, true};
    vm.registers[2] = (struct word){0, STATE, true};
    vm.registers[3] = (struct word){0, world->size[OTHER] ? OTHER : NOWHERE, true};
    vm.registers[10] = (struct word){0, STACK, true};
    if (setjmp(vm.trapped))
        return (struct run){.trap = vm.trap};
    return run_to_exit(program, length);
}
