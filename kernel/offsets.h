/* For the offsets.c of a CPU. */
#ifndef KERNEL_OFFSETS_H
#define KERNEL_OFFSETS_H

#include "objects.h"

#define DEFINE(name, value) __asm__ volatile("\n.equ " #name ", %c0" : : "i"(value))
#define FOLLOWS(type, first, second)                                                                         \
    _Static_assert(offsetof(type, second) == offsetof(type, first) + sizeof(__typeof__(((type *)0)->first)), \
                   "entry.S loads " #first " and " #second " together")

void define_offsets(void);

#endif
