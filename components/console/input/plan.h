#ifndef CONSOLE_INPUT_PLAN_H
#define CONSOLE_INPUT_PLAN_H

#include <stdint.h>

struct console_input_plan {
    uint32_t reader; /* its domain */
};

extern const struct console_input_plan console_input_plan;

#endif
