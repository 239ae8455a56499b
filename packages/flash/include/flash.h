/* Storage that behaves as NOR flash does: erasing sets all bits of a block, and programming clears bits.
 * Offsets count from the start of the part that is served.
 *
 * Each call is done when it returns, and can be repeated after -ECONNRESET. A server that has lost its
 * contents gives -ESTALE until flash_open() is called again. */
#ifndef FLASH_H
#define FLASH_H

#include <patina.h>

#define FLASH_MAX_TRANSFER 1024

struct flash_geometry {
    uint32_t block_size, block_count;
};

int flash_open(PATINA_OUT struct flash_geometry *geometry);
/* Returns `size`. */
int flash_read(uint32_t offset, PATINA_FILLED void *bytes, size_t size);
int flash_program(uint32_t offset, const void *bytes, size_t size);
/* The block that begins at `offset`. */
int flash_erase(uint32_t offset);

#endif
