/* The files that a test gives its updater: each is a length and that many bytes, padded to a word. */
#ifndef PARCELS_H
#define PARCELS_H

#include <patina.h>

#define TEXT_OF(number) #number
#define ROOM(bytes)     TEXT_OF(bytes)

__asm__(".pushsection .rodata\n .balign 4\n .global parcels, parcels_end\n"
        "parcels: .ascii \"room for parcels\"\n .space " ROOM(PARCEL_BYTES) "\n parcels_end:\n .popsection");
extern const uint32_t parcels[];

struct parcel {
    const uint8_t *bytes;
    size_t size;
};

static inline struct parcel parcel_at(unsigned index)
{
    const uint32_t *next = parcels;
    for (; index > 0; index--)
        next += 1 + (*next + 3) / 4;
    return (struct parcel){(const uint8_t *)(next + 1), *next};
}

static inline int install(const char *slot, struct parcel parcel)
{
    int error = patina_update_begin(slot, parcel.size);
    error = error ? error : patina_update_write(parcel.bytes, parcel.size);
    return error ? error : patina_update_commit();
}

#endif
