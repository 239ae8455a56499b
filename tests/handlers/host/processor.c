#include "processor.h"

#include <setjmp.h>
#include <string.h>

enum { SP = 13, LR, PC, MOST_STACK = 512, MOST_STEPS = 1 << 20 };
enum { AND, BIC, ORR, ORN, EOR, ADD = 8, ADC = 10, SBC, SUB = 13, RSB };

static struct {
    uint32_t r[16], base[STACK + 1], return_address, stack_bytes;
    bool negative, zero, carry, overflow, has_returned;
    uint8_t it, stack[MOST_STACK];
    bool is_written[MOST_STACK];
    struct world *world;
    const char *trap;
    jmp_buf trapped;
} cpu;

static void need(bool holds, const char *trap)
{
    if (holds)
        return;
    cpu.trap = trap;
    longjmp(cpu.trapped, 1);
}

static uint32_t bits(uint32_t word, unsigned high, unsigned low)
{
    return word >> low & ((2u << (high - low)) - 1);
}
static uint32_t sign_extend(uint32_t word, unsigned width)
{
    return (uint32_t)((int32_t)(word << (32 - width)) >> (32 - width));
}

static uint32_t *general(unsigned name)
{
    need(name != SP && name != PC, "unpredictable register");
    return &cpu.r[name];
}

static bool passes(unsigned condition)
{
    bool less = cpu.negative != cpu.overflow;
    bool answers[] = {cpu.zero, cpu.carry,         cpu.negative, cpu.overflow, cpu.carry && !cpu.zero,
                      !less,    !less && !cpu.zero};

    need(condition < 14, "undefined condition");
    return answers[condition / 2] != (condition & 1);
}

static uint32_t shift(unsigned type, uint32_t word, unsigned count)
{
    need(type < 3, "unknown instruction");
    if (type == 2)
        return (uint32_t)((int32_t)word >> (count < 32 ? count : 31));
    return count >= 32 ? 0 : type ? word >> count : word << count;
}

/* A logical operation leaves the carry at random, so that code which relied on it would be found out. */
static uint32_t operate(unsigned operation, bool sets_flags, uint32_t a, uint32_t b)
{
    uint32_t result;

    if (operation <= EOR) {
        result = (uint32_t[]){a & b, a & ~b, a | b, a | ~b, a ^ b}[operation];
        cpu.carry = sets_flags ? one_in(2) : cpu.carry;
    } else {
        need(operation == ADD || operation == ADC || operation == SBC || operation == SUB || operation == RSB,
             "unknown instruction");
        a = operation == RSB ? ~a : a;
        b = operation == SUB || operation == SBC ? ~b : b;
        uint64_t total =
            (uint64_t)a + b + (operation == ADC || operation == SBC ? cpu.carry : operation != ADD);
        result = (uint32_t)total;
        cpu.carry = sets_flags ? total >> 32 : cpu.carry;
        cpu.overflow = sets_flags ? ((a ^ result) & (b ^ result)) >> 31 : cpu.overflow;
    }
    cpu.negative = sets_flags ? result >> 31 : cpu.negative;
    cpu.zero = sets_flags ? !result : cpu.zero;
    return result;
}

static void transfer(bool loads, unsigned bytes, uint32_t address, uint32_t *data)
{
    uint32_t depth = cpu.base[STACK] - address;
    uint64_t value = *data;

    need(address % bytes == 0, "unaligned");
    if (depth >= bytes && depth <= cpu.base[STACK] - cpu.r[SP]) {
        need(depth <= cpu.stack_bytes, "too deep a stack");
        uint8_t *cells = &cpu.stack[MOST_STACK - depth];
        bool *is_written = &cpu.is_written[MOST_STACK - depth];
        if (loads) {
            need(!memchr(is_written, false, bytes), "unwritten stack");
            *data = 0;
            memcpy(data, cells, bytes);
        } else {
            memset(is_written, true, bytes);
            memcpy(cells, data, bytes);
        }
        return;
    }
    enum region region = REGISTERS;
    while (region < OTHER && address - cpu.base[region] >= cpu.world->size[region])
        region++;
    const char *trap = world_access(cpu.world, region, address - cpu.base[region], bytes, !loads, &value);
    need(!trap, trap);
    *data = loads ? (uint32_t)value : *data;
}

static void leave_to(uint32_t address)
{
    need(address == cpu.return_address && !cpu.it, "a wild return");
    cpu.has_returned = true;
}

static void push_or_pop(bool pops, uint32_t list)
{
    uint32_t bytes = 4 * (uint32_t)__builtin_popcount(list), target = 0;

    cpu.r[SP] -= pops ? 0 : bytes;
    for (uint32_t name = 0, address = cpu.r[SP]; name < 16; name++) {
        if (list >> name & 1) {
            transfer(pops, 4, address, pops && name == PC ? &target : general(name));
            address += 4;
        }
    }
    cpu.r[SP] += pops ? bytes : 0;
    if (list >> PC)
        leave_to(target);
}

/* The pc counts halfwords, and is already past the instruction. */
static void branch(bool is_taken, uint32_t distance, bool is_short)
{
    need(!cpu.it, "a branch in an IT block");
    cpu.r[PC] += is_taken ? distance + is_short : 0;
}

static void run_miscellaneous(uint32_t op)
{
    if (op >> 8 == 0xb0) {
        cpu.r[SP] += 4 * (op & 0x80 ? -bits(op, 6, 0) : bits(op, 6, 0));
        need(cpu.base[STACK] - cpu.r[SP] <= cpu.stack_bytes, "too deep a stack");
    } else if ((op & 0xf500) == 0xb100) {
        branch((cpu.r[op & 7] == 0) != bits(op, 11, 11), bits(op, 9, 9) << 5 | bits(op, 7, 3), true);
    } else {
        need((op & 0xf600) == 0xb400, "unknown instruction");
        push_or_pop(op & 0x800, (op & 0xff) | bits(op, 8, 8) << (op & 0x800 ? PC : LR));
    }
}

static void run_short(uint32_t op)
{
    uint32_t *low = &cpu.r[op & 7], middle = cpu.r[bits(op, 5, 3)], *high = &cpu.r[bits(op, 10, 8)];
    bool sets = !cpu.it;

    if (op < 0x1800) {
        need(bits(op, 10, 6), "unknown instruction");
        *low = operate(ORR, sets, 0, shift(op >> 11, middle, bits(op, 10, 6)));
    } else if (op < 0x2000) {
        *low = operate(op & 0x200 ? SUB : ADD, sets, middle,
                       op & 0x400 ? bits(op, 8, 6) : cpu.r[bits(op, 8, 6)]);
    } else if (op >> 11 == 5) {
        (void)operate(SUB, true, *high, op & 0xff);
    } else if (op < 0x4000) {
        *high = op < 0x2800 ? operate(ORR, sets, 0, op & 0xff)
                            : operate(op & 0x800 ? SUB : ADD, sets, *high, op & 0xff);
    } else if (op >> 6 == 0x10a) {
        (void)operate(SUB, true, *low, middle);
    } else if (op < 0x4400) {
        static const uint8_t operations[16] = {AND, EOR, 15, 15, 15,  ADC, SBC, 15,
                                               15,  15,  15, 15, ORR, 15,  15,  15};
        *low = operate(operations[bits(op, 9, 6)], sets, *low, middle);
    } else if (op >> 8 == 0x46) {
        *general(bits(op, 7, 7) << 3 | (op & 7)) = *general(bits(op, 6, 3));
    } else if (op == 0x4770) {
        leave_to(cpu.r[LR]);
    } else if (op >= 0x6000 && op < 0x9000) {
        unsigned bytes = op < 0x7000 ? 4 : op < 0x8000 ? 1 : 2;
        transfer(op & 0x800, bytes, middle + bytes * bits(op, 10, 6), low);
    } else if (op >> 12 == 9) {
        transfer(op & 0x800, 4, cpu.r[SP] + 4 * (op & 0xff), high);
    } else if (op >> 12 == 0xd) {
        branch(passes(bits(op, 11, 8)), sign_extend(op, 8), true);
    } else if (op >> 12 == 0xe) {
        branch(true, sign_extend(op, 11), true);
    } else {
        run_miscellaneous(op);
    }
}

static uint32_t expand(uint32_t twelve)
{
    if (twelve < 0x400) {
        need(twelve < 0x100 || twelve & 0xff, "unpredictable constant");
        return (twelve & 0xff) * (uint32_t[]){1, 0x00010001, 0x01000100, 0x01010101}[twelve >> 8];
    }
    return (0x80 | (twelve & 0x7f)) << (32 - (twelve >> 7));
}

static void run_data(uint32_t op, uint32_t operand)
{
    unsigned operation = bits(op, 24, 21), n = bits(op, 19, 16), d = bits(op, 11, 8);
    bool sets = bits(op, 20, 20), adds = operation == ADD || operation == SUB;
    uint32_t first = n == PC && (operation == ORR || operation == ORN) ? 0
                     : n == SP && adds                                 ? cpu.r[SP]
                                                                       : *general(n);
    uint32_t result = operate(operation, sets, first, operand);

    if (d != PC || !sets || !(adds || operation == AND))
        *general(d) = result;
}

static void run_plain_immediate(uint32_t op, uint32_t twelve)
{
    uint32_t *d = general(bits(op, 11, 8)), n = bits(op, 19, 16), kind = bits(op, 24, 20),
             width = (op & 31) + 1;

    if (kind == 0 || kind == 10) {
        *d = (n == SP ? cpu.r[SP] : *general(n)) + (kind ? -twelve : twelve);
    } else if (kind == 4 || kind == 12) {
        *d = kind == 4 ? n << 12 | twelve : (*d & 0xffff) | (n << 12 | twelve) << 16;
    } else {
        need((kind == 20 || kind == 28) && twelve < 32, "unknown instruction");
        *d = kind == 20 ? sign_extend(*general(n), width) : bits(*general(n), width - 1, 0);
    }
}

static void run_multiply(uint32_t op)
{
    uint64_t product = (uint64_t)*general(bits(op, 19, 16)) * *general(op & 15);
    uint32_t kind = op & 0x00f000f0, *high = general(bits(op, 11, 8));

    if (kind == 0 && bits(op, 15, 12) == PC) {
        *high = (uint32_t)product;
        return;
    }
    uint32_t *low = general(bits(op, 15, 12));
    if (kind == 0 || kind == 0x10) {
        *high = *low + (uint32_t)(kind ? -product : product);
        return;
    }
    need(low != high && (kind == 0xa00000 || kind == 0xe00000 || kind == 0xe00060), "unknown instruction");
    product += kind == 0xa00000   ? 0
               : kind == 0xe00000 ? (uint64_t)*high << 32 | *low
                                  : (uint64_t)*high + *low;
    *low = (uint32_t)product;
    *high = (uint32_t)(product >> 32);
}

static void run_access(uint32_t op)
{
    unsigned bytes = 1u << bits(op, 22, 21), n = bits(op, 19, 16);
    bool loads = bits(op, 20, 20), is_signed = bits(op, 24, 24), is_forward = bits(op, 23, 23);
    uint32_t *data = general(bits(op, 15, 12));

    need(n != PC && bytes <= 4 && (is_forward || bits(op, 11, 8) == 0xc) &&
             (!is_signed || (loads && bytes < 4)),
         "unknown instruction");
    transfer(loads, bytes, cpu.r[n] + (is_forward ? op & 0xfff : -(op & 0xff)), data);
    *data = is_signed ? sign_extend(*data, 8 * bytes) : *data;
}

static void run_long(uint32_t op)
{
    uint32_t twelve = bits(op, 26, 26) << 11 | bits(op, 14, 12) << 8 | (op & 0xff), n = bits(op, 19, 16);

    if (op >> 16 == 0xe92d || op >> 16 == 0xe8bd) {
        need(__builtin_popcount(op & 0xffff) > 1, "unpredictable list");
        push_or_pop(op >> 16 == 0xe8bd, op & 0xffff);
    } else if ((op & 0xfe008000) == 0xea000000) {
        unsigned count = bits(op, 14, 12) << 2 | bits(op, 7, 6), type = bits(op, 5, 4);
        run_data(op, shift(type, *general(op & 15), count || !type ? count : 32));
    } else if ((op & 0xfa008000) == 0xf0000000) {
        run_data(op, expand(twelve));
    } else if ((op & 0xfa008000) == 0xf2000000) {
        run_plain_immediate(op, twelve);
    } else if ((op & 0xfc00f800) == 0xf0008000) {
        branch(passes(bits(op, 25, 22)), bits(op, 21, 16) << 11 | (op & 0x7ff), false);
    } else if ((op & 0xfc00f800) == 0xf000b800) {
        branch(true, bits(op, 25, 16) << 11 | (op & 0x7ff), false);
    } else if (op >> 25 == 0x7c) {
        run_access(op);
    } else if (op >> 24 == 0xfb) {
        run_multiply(op);
    } else if ((op & 0xff90f0f0) == 0xfa00f000) {
        *general(bits(op, 11, 8)) = shift(bits(op, 22, 21), *general(n), *general(op & 15) & 0xff);
    } else {
        need((op & 0xffd0f0f0) == 0xfa90f080 && n == (op & 15), "unknown instruction");
        uint32_t word = *general(n);
        *general(bits(op, 11, 8)) = !bits(op, 21, 21) ? __builtin_bswap32(word)
                                    : word            ? (uint32_t)__builtin_clz(word)
                                                      : 32;
    }
}

static void step(const uint16_t *code, size_t halfwords)
{
    need(cpu.r[PC] < halfwords, "outside the code");
    uint32_t op = code[cpu.r[PC]++];
    if (op >> 8 == 0xbf) {
        need(!cpu.it && op & 15, "unknown instruction");
        cpu.it = (uint8_t)op;
        return;
    }
    if (op >= 0xe800) {
        need(cpu.r[PC] < halfwords, "outside the code");
        op = op << 16 | code[cpu.r[PC]++];
    }
    if (!cpu.it || passes(cpu.it >> 4))
        (op >> 16 ? run_long : run_short)(op);
    cpu.it = cpu.it & 7 ? (cpu.it & 0xe0) | (cpu.it << 1 & 0x1f) : 0;
}

static struct run call(const uint16_t *code, size_t halfwords)
{
    uint32_t before[16], steps = 0;

    memcpy(before, cpu.r, sizeof before);
    for (; !cpu.has_returned; steps++) {
        need(steps < MOST_STEPS, "a loop");
        step(code, halfwords);
    }
    need(!memcmp(&before[4], &cpu.r[4], 8 * sizeof *before) && before[SP] == cpu.r[SP],
         "a register is not restored");
    return (struct run){NULL, cpu.r[0], steps};
}

struct run execute(const uint16_t *code, size_t halfwords, unsigned stack_bytes, struct world *world)
{
    CHECK(stack_bytes <= MOST_STACK);
    memset(&cpu, 0, sizeof cpu);
    cpu.world = world;
    cpu.stack_bytes = stack_bytes;
    cpu.carry = one_in(2);
    for (unsigned name = 0; name < PC; name++)
        cpu.r[name] = any32();
    /* The regions move for every run, so that a leaked address makes a difference. */
    for (unsigned region = REGISTERS, turn = below(4); region <= STACK; region++)
        cpu.base[region] = ((region + turn) % 4 << 30) + 0x10000 + 8 * below(1 << 26);
    cpu.r[0] = cpu.base[REGISTERS];
    cpu.r[1] = cpu.base[STATE];
    cpu.r[2] = world->size[OTHER] ? cpu.base[OTHER] : 0;
    cpu.r[SP] = cpu.base[STACK];
    cpu.return_address = cpu.r[LR];
    if (setjmp(cpu.trapped))
        return (struct run){.trap = cpu.trap};
    return call(code, halfwords);
}
