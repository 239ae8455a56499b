#include "ranges.h"

#include "bpf/value.h"
#include "generator.h"

struct known {
    uint64_t number;
    struct bpf_value value;
};

static void check_includes(struct known known)
{
    uint32_t distance = (uint32_t)known.number - known.value.least;

    CHECK(distance <= known.value.span && distance % (1u << known.value.step) == 0);
    CHECK(!(known.value.upper & BPF_UPPER_ZERO) || known.number == (uint32_t)known.number);
    CHECK(!(known.value.upper & BPF_UPPER_SIGN) || (int64_t)known.number == (int32_t)known.number);
}

static struct known exactly(uint64_t number) { return (struct known){number, bpf_constant(number)}; }

static struct known any_known(void)
{
    struct known known = exactly(awkward());

    for (unsigned joins = below(3); joins > 0; joins--) {
        struct bpf_value other = one_in(6)
                                     ? bpf_any(1u << below(4), one_in(2))
                                     : bpf_constant(one_in(2) ? awkward() : known.number + 4 * awkward());
        bpf_join(&known.value, &other);
    }
    return known;
}

static struct bpf_instruction decoded(struct insn insn)
{
    static struct bpf_workspace workspace;
    return bpf_decode(&(struct bpf_job){.program = (uint8_t *)&insn, .length = 1, .workspace = &workspace},
                      0);
}

static struct bpf_value operand(const struct known pair[2], unsigned name,
                                const struct bpf_instruction *instruction)
{
    return name == BPF_NONE ? bpf_constant((uint64_t)(int64_t)instruction->immediate) : pair[name].value;
}

static void try_one(struct known pair[2], bool compares)
{
    struct insn insn = compares ? any_comparison() : any_arithmetic();
    bool has_source = insn.opcode & BY_REGISTER && (insn.opcode & 0xf7) != (END | ALU), is_taken;
    struct known source = has_source ? pair[1] : exactly((uint64_t)(int64_t)insn.imm);

    insn.src = has_source;
    struct bpf_instruction instruction = decoded(insn);
    if (compares) {
        CHECK(decide(insn, pair[0].number, source.number, &is_taken));
        CHECK(bpf_assume(&instruction, instruction.variant ^ !is_taken, &pair[0].value, &source.value));
    } else {
        CHECK(calculate(insn, &pair[0].number, source.number));
        pair[0].value = bpf_compute(&instruction, operand(pair, instruction.left, &instruction),
                                    operand(pair, instruction.right, &instruction));
    }
    check_includes(pair[0]);
    check_includes(source);
    pair[1] = one_in(2) ? source : any_known();
}

void try_ranges(unsigned rounds)
{
    while (rounds--) {
        struct known pair[2] = {any_known(), any_known()};
        for (unsigned i = 0; i < 4; i++)
            try_one(pair, one_in(3));
    }
}
