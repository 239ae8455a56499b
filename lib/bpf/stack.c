#include "stack.h"

_Static_assert(BPF_STACK_BYTES <= 4 << 6, "a spill has 6 bits for its word");

static void remember(struct bpf_facts *facts, struct bpf_reach reach, const struct bpf_value *value)
{
    unsigned chosen = BPF_MOST_SPILLS;

    for (unsigned i = 0; i < BPF_MOST_SPILLS; i++) {
        if (!facts->spills[i].words) {
            chosen = i;
            break;
        }
        /* A number that is forgotten only loses its range, but a pointer is lost for good. */
        if (facts->values[BPF_REGISTERS + i].kind == BPF_NUMBER)
            chosen = i;
    }
    if (chosen == BPF_MOST_SPILLS)
        return;
    facts->spills[chosen] = (struct bpf_spill){.word = reach.first / 4, .words = reach.bytes / 4};
    facts->values[BPF_REGISTERS + chosen] = *value;
}

void bpf_stack_write(struct bpf_facts *facts, struct bpf_reach reach, const struct bpf_value *value)
{
    for (unsigned i = 0; i < BPF_MOST_SPILLS; i++) {
        struct bpf_spill *spill = &facts->spills[i];
        if (4u * spill->word < reach.last + reach.bytes && reach.first < 4u * (spill->word + spill->words))
            spill->words = 0;
    }
    if (reach.first != reach.last)
        return;
    uint8_t bits = (uint8_t)(((1u << reach.bytes) - 1) << reach.first % 8);
    if (value->kind == BPF_NUMBER)
        facts->readable[reach.first / 8] |= bits;
    else
        facts->readable[reach.first / 8] &= ~bits;
    if (reach.bytes >= 4)
        remember(facts, reach, value);
}

const struct bpf_value *bpf_stack_spill(const struct bpf_facts *facts, struct bpf_reach reach)
{
    for (unsigned i = 0; i < BPF_MOST_SPILLS && reach.first == reach.last && reach.bytes >= 4; i++) {
        const struct bpf_value *value = &facts->values[BPF_REGISTERS + i];
        unsigned bytes = 4u * facts->spills[i].words;
        if (4u * facts->spills[i].word == reach.first &&
            (bytes == reach.bytes || (bytes > reach.bytes && value->kind == BPF_NUMBER)))
            return value;
    }
    return NULL;
}

bool bpf_stack_is_readable(const struct bpf_facts *facts, struct bpf_reach reach)
{
    for (unsigned at = reach.first; at <= reach.last; at += reach.stride) {
        if (~(unsigned)facts->readable[at / 8] >> at % 8 & ((1u << reach.bytes) - 1))
            return false;
    }
    return true;
}

void bpf_stack_join(struct bpf_facts *facts, const struct bpf_facts *other)
{
    for (unsigned i = 0; i < sizeof facts->readable; i++)
        facts->readable[i] &= other->readable[i];
    for (unsigned i = 0; i < BPF_MOST_SPILLS; i++) {
        unsigned first = 4u * facts->spills[i].word;
        struct bpf_reach reach = {.first = first, .last = first, .bytes = 4u * facts->spills[i].words};
        const struct bpf_value *theirs = bpf_stack_spill(other, reach);
        if (theirs)
            bpf_join(&facts->values[BPF_REGISTERS + i], theirs);
        else
            facts->spills[i].words = 0;
    }
}
