/* Makes programs that are mostly safe and often only just, and damages them. */
#ifndef GENERATOR_H
#define GENERATOR_H

#include "interpreter.h"

enum { LONGEST_PROGRAM = 1024 };

struct program {
    struct insn at[LONGEST_PROGRAM];
    unsigned length;
};

/* Valid instructions, for the caller to give registers and a target. */
struct insn any_arithmetic(void);
struct insn any_comparison(void);

void generate(struct program *program, const struct world *world);
void mutate(struct program *program);

#endif
