/* NOR flash that records each change, so that it can go back to any moment. */
#include "../../system/posix.h"
#include "journal.h"
#include <flash.h>
#include <stdbool.h>

enum { BLOCK = 512, BLOCKS = 128 };

static uint8_t live[BLOCK * BLOCKS], replayed[BLOCK * BLOCKS];
static struct change {
    uint32_t offset, size; /* an erase has no size */
    uint8_t bytes[256];
} journal[STEPS * 40];
static unsigned recorded, replayed_length;
static bool has_ended;

static void apply(uint8_t *device, const struct change *change, unsigned from_half, unsigned to_half)
{
    uint32_t size = change->size ? change->size : BLOCK;
    for (uint32_t i = size * from_half / 2; i < size * to_half / 2; i++)
        device[change->offset + i] = change->size ? device[change->offset + i] & change->bytes[i] : 0xFF;
}

static int record(uint32_t offset, const void *bytes, size_t size)
{
    struct change change = {.offset = offset, .size = size};
    CHECK(size <= sizeof change.bytes && offset + size <= sizeof live &&
          recorded < sizeof journal / sizeof *journal);
    memcpy(change.bytes, bytes, size);
    apply(live, &change, 0, 2);
    if (!has_ended)
        journal[recorded++] = change;
    return 0;
}

int flash_open(struct flash_geometry *geometry)
{
    *geometry = (struct flash_geometry){BLOCK, BLOCKS};
    return 0;
}

int flash_read(uint32_t offset, void *bytes, size_t size)
{
    memcpy(bytes, &live[offset], size);
    return (int)size;
}

int flash_program(uint32_t offset, const void *bytes, size_t size) { return record(offset, bytes, size); }
int flash_erase(uint32_t offset) { return record(offset, "", 0); }
int journal_length(void) { return (int)recorded; }

int journal_cut(unsigned length, unsigned tear)
{
    has_ended = true;
    while (replayed_length < length)
        apply(replayed, &journal[replayed_length++], 0, 2);
    memcpy(live, replayed, sizeof live);
    if (tear && length < recorded)
        apply(live, &journal[length], tear - 1, tear);
    return 0;
}

int journal_damage(uint32_t offset, uint32_t size)
{
    uint32_t sum = 0;
    memset(&live[offset], 0x55, size);
    for (size_t i = 0; i < sizeof live; i++)
        sum = sum * 31 + live[i];
    return (int)(sum / 2);
}

int patina_init(void)
{
    memset(live, 0xFF, sizeof live);
    memset(replayed, 0xFF, sizeof replayed);
    return 0;
}
