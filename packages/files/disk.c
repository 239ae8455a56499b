#include "disk.h"
#include "layout.h"
#include <package.h>

#if !USES_FLASH_H
#error "the files package needs a device: add a flash or a ramdisk to its `uses`"
#endif
#include <flash.h>

enum { ATTEMPTS = 4, SUPERBLOCKS = 2, FEWEST_BLOCKS = 16, HEAD_BYTES = 32 };

static const uint8_t format_mark[LAYOUT_PROGRAM_BYTES] = LAYOUT_FORMAT_MARK;

lfs_t disk;
static bool is_lost;

static bool should_repeat(int result, int *attempts)
{
    return result == -ECONNRESET && ++*attempts < ATTEMPTS;
}

static int outcome(int result)
{
    is_lost |= result < 0;
    return result < 0 ? LFS_ERR_IO : 0;
}

static int read_bytes(const struct lfs_config *config, lfs_block_t block, lfs_off_t offset, void *bytes,
                      lfs_size_t size)
{
    int result = 0;
    for (uint32_t done = 0, part; done < size && result >= 0; done += part) {
        int attempts = 0;
        part = lfs_min(size - done, FLASH_MAX_TRANSFER);
        do
            result = flash_read(block * config->block_size + offset + done, (uint8_t *)bytes + done, part);
        while (should_repeat(result, &attempts));
    }
    return outcome(result);
}

/* littlefs programs no more than its cache at once. */
static int program_bytes(const struct lfs_config *config, lfs_block_t block, lfs_off_t offset,
                         const void *bytes, lfs_size_t size)
{
    int result, attempts = 0;
    do
        result = flash_program(block * config->block_size + offset, bytes, size);
    while (should_repeat(result, &attempts));
    return outcome(result);
}

static int erase_block(const struct lfs_config *config, lfs_block_t block)
{
    int result, attempts = 0;
    do
        result = flash_erase(block * config->block_size);
    while (should_repeat(result, &attempts));
    return outcome(result);
}

/* The device buffers nothing. */
static int sync_device(const struct lfs_config *config __attribute__((unused))) { return 0; }

static struct lfs_config config = {
    .read = read_bytes,
    .prog = program_bytes,
    .erase = erase_block,
    .sync = sync_device,
    .read_size = LAYOUT_PROGRAM_BYTES,
    .prog_size = LAYOUT_PROGRAM_BYTES,
    .block_cycles = 500,
    .cache_size = LAYOUT_CACHE_BYTES,
    .lookahead_size = 128,
    .read_buffer = (uint32_t[LAYOUT_CACHE_BYTES / 4]){0},
    .prog_buffer = (uint32_t[LAYOUT_CACHE_BYTES / 4]){0},
    .lookahead_buffer = (uint32_t[128 / 4]){0},
    .inline_max = (lfs_size_t)-1, /* No data lies in a directory, where a quota could not follow it. */
};

static bool is_erased(lfs_block_t block, lfs_off_t from, lfs_off_t to)
{
    for (lfs_off_t offset = from; offset < to; offset += LAYOUT_PROGRAM_BYTES) {
        uint32_t words[LAYOUT_PROGRAM_BYTES / 4];
        if (read_bytes(&config, block, offset, words, sizeof words) < 0 ||
            (words[0] & words[1] & words[2] & words[3]) != UINT32_MAX)
            return false;
    }
    return true;
}

/* littlefs fills each block from its start, so the heads show whether there ever was a folder. */
static bool holds_nothing(void)
{
    lfs_block_t last = config.block_count - 1;
    for (lfs_block_t block = SUPERBLOCKS; block <= last; block++) {
        if (!is_erased(block, block == last ? sizeof format_mark : 0, HEAD_BYTES))
            return false;
    }
    uint8_t found[sizeof format_mark];
    if (read_bytes(&config, last, 0, found, sizeof found) < 0)
        return false;
    if (memcmp(found, format_mark, sizeof found) == 0)
        return true;
    for (size_t i = 0; i < sizeof found; i++) {
        if (format_mark[i] & ~found[i]) /* not even the beginning of a mark */
            return false;
    }
    return is_erased(0, 0, config.block_size) && is_erased(1, 0, config.block_size);
}

static int format(void)
{
    int error = program_bytes(&config, config.block_count - 1, 0, format_mark, sizeof format_mark);
    if (!error)
        error = lfs_format(&disk, &config);
    return error ? error : lfs_mount(&disk, &config);
}

static int check_version(void)
{
    uint8_t version = LAYOUT_VERSION;
    int size = lfs_getattr(&disk, "/", LAYOUT_VERSION_ATTRIBUTE, &version, sizeof version);
    if (size == LFS_ERR_NOATTR)
        return lfs_setattr(&disk, "/", LAYOUT_VERSION_ATTRIBUTE, &version, sizeof version);
    return size < 0 ? size : version == LAYOUT_VERSION ? 0 : LFS_ERR_INVAL;
}

const char *disk_mount(void)
{
    struct flash_geometry geometry;
    is_lost = flash_open(&geometry) < 0;
    if (is_lost)
        return "the device does not answer";
    if (geometry.block_count < FEWEST_BLOCKS || geometry.block_size < 2 * LAYOUT_CACHE_BYTES ||
        geometry.block_size % LAYOUT_CACHE_BYTES || geometry.block_count > INT32_MAX / geometry.block_size)
        return "the device needs at least 16 blocks of 512 bytes or a multiple, and less than 2G in all";
    config.block_size = geometry.block_size;
    config.block_count = geometry.block_count;

    int error = lfs_mount(&disk, &config);
    if (error && !is_lost && holds_nothing())
        error = format();
    if (!error)
        error = check_version();
    if (is_lost)
        return "the device does not answer";
    if (error == LFS_ERR_INVAL)
        return "the file system has another size or a later version; it is left as it is";
    return error ? "the file system is damaged, or the device holds other data; it is left as it is" : NULL;
}

bool disk_is_lost(void) { return is_lost; }

int disk_result(int result)
{
    switch (result) {
    case LFS_ERR_NOENT:
        return -ENOENT;
    case LFS_ERR_EXIST:
        return -EEXIST;
    case LFS_ERR_NOTDIR:
        return -ENOTDIR;
    case LFS_ERR_ISDIR:
        return -EISDIR;
    case LFS_ERR_NOTEMPTY:
        return -ENOTEMPTY;
    case LFS_ERR_NOSPC:
        return -ENOSPC;
    case LFS_ERR_NAMETOOLONG:
        return -ENAMETOOLONG;
    default:
        return result < 0 ? -EIO : result;
    }
}
