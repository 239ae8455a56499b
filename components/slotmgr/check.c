#include "check.h"
#include <crypto_sign_ed25519.h>
#include <errno.h>
#include <stdbool.h>
#include <string.h>

static bool is_trusted(const uint8_t *key, struct signers signers)
{
    for (uint32_t i = 0; i < signers.count; i++) {
        if (memcmp(key, signers.keys + (size_t)i * UPDATE_KEY_BYTES, UPDATE_KEY_BYTES) == 0)
            return true;
    }
    return false;
}

int update_check(const uint8_t *file, size_t size, const struct expected *expected,
                 struct update_header *header)
{
    if (size <= UPDATE_OVERHEAD)
        return -EBADMSG;
    memcpy(header, file, sizeof *header);
    size_t signed_bytes = size - UPDATE_SIGNATURE_BYTES;
    if (memcmp(header->magic, UPDATE_MAGIC, sizeof header->magic) != 0 || header->format != UPDATE_FORMAT ||
        header->image_bytes != size - UPDATE_OVERHEAD || !is_trusted(header->signer, expected->signers) ||
        crypto_sign_ed25519_verify_detached(file + signed_bytes, file, signed_bytes, header->signer) != 0)
        return -EBADMSG;
    if (memcmp(header->system, expected->system, sizeof header->system) != 0 ||
        memcmp(header->slot, expected->slot, sizeof header->slot) != 0 || (header->flags & ~UPDATE_HAS_MAIN))
        return -ENOEXEC;
    return header->version > expected->present_version ? 0 : -ESTALE;
}
