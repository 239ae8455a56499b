/* An update's file: this header, the image, and a signature of both. docs/update-format.md describes it. */
#ifndef SLOTMGR_UPDATE_FILE_H
#define SLOTMGR_UPDATE_FILE_H

#include <stdint.h>

#define UPDATE_MAGIC           "PATINAUP"
#define UPDATE_FORMAT          1
#define UPDATE_HEADER_BYTES    120
#define UPDATE_SIGNATURE_BYTES 64
#define UPDATE_KEY_BYTES       32
#define UPDATE_SYSTEM_BYTES    32
#define UPDATE_NAME_BYTES      32

#define UPDATE_HAS_MAIN 1u

struct update_header {
    char magic[8];
    uint32_t format, version, image_bytes, flags;
    uint8_t system[UPDATE_SYSTEM_BYTES];
    char slot[UPDATE_NAME_BYTES]; /* zeros follow the name */
    uint8_t signer[UPDATE_KEY_BYTES];
};

_Static_assert(sizeof(struct update_header) == UPDATE_HEADER_BYTES, "the composer writes it by this size");

#endif
