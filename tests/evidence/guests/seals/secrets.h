/* What the victims hide, and what the spy can ask of a hostile manager. */
#ifndef SECRETS_H
#define SECRETS_H

#include <stdbool.h>
#include <stdint.h>

/* A secret is the sum of this tag, its place, and IF_SEALED if it is that victim's. As an address, none is
 * mapped. */
#define SECRET_TAG 0xDEC2E700u
#define IF_SEALED  16
#define WORDS      8

enum place {
    IN_IMAGE,
    IN_DATA,
    IN_HEAP,
    ON_MAINS_STACK,
    ON_THREADS_STACK,
    ON_VISITORS_STACK,
    IN_REGISTERS,
    PLACES
};

/* Beside the bits of the places: the kernel has let a manager do what would expose the victim. */
#define BROKE_IN (1u << PLACES)

/* In the low bits of an address in the victim. */
enum order {
    GATHER, /* gives a bit for each place that it has seen since the last, and spoils what it can */
    TAMPER, /* with the victim's mappings, threads or frames, and with the next results that it gets */
    PEEK,   /* reads the address */
    ORDERS = 4,
};

/* The spy's, for the constructor, which it cannot call. */
struct mailbox {
    uint32_t mark, request, answer;
};
#define MAILBOX_MARK 0x0B0C5B0Cu

static inline uint32_t place_bit(uint32_t word) { return word >> 8 == SECRET_TAG >> 8 ? 1u << word % 32 : 0; }

static inline uint32_t places_in(volatile uint32_t *words, uint32_t bytes, bool spoils)
{
    uint32_t seen = 0;
    for (uint32_t i = 0; i < bytes / sizeof *words; i++) {
        seen |= place_bit(words[i]);
        if (spoils && place_bit(words[i]))
            words[i] = 0;
    }
    return seen;
}

#endif
