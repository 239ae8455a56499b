/*
 * Runs translated code on the host, and counts its instructions. It knows only the part of Thumb-2 that a
 * handler may use, and traps on the rest, on any stray access, and on a breach of the calling convention.
 */
#ifndef PROCESSOR_H
#define PROCESSOR_H

#include "world.h"

struct run execute(const uint16_t *code, size_t halfwords, unsigned stack_bytes, struct world *world);

#endif
