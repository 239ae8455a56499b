/* Whether some bytes are an update that may be installed. */
#ifndef SLOTMGR_CHECK_H
#define SLOTMGR_CHECK_H

#include <slotmgr/update_file.h>
#include <stddef.h>

#define UPDATE_OVERHEAD (UPDATE_HEADER_BYTES + UPDATE_SIGNATURE_BYTES)

struct signers {
    const uint8_t *keys; /* one after the other */
    uint32_t count;
};

struct expected {
    struct signers signers;
    const uint8_t *system;
    const char *slot;
    uint32_t present_version;
};

/* Gives -EBADMSG, -ENOEXEC or -ESTALE, or 0 and the header. Nobody else can write `file`. */
int update_check(const uint8_t *file, size_t size, const struct expected *expected,
                 struct update_header *header);

#endif
