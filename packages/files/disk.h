/* littlefs on the device that this component uses. */
#ifndef FILES_DISK_H
#define FILES_DISK_H

#include <errno.h>
#include <lfs.h>

extern lfs_t disk;

static inline uint32_t disk_block_size(void) { return disk.cfg->block_size; }

/* Formats it if it is blank. Gives NULL, or why it cannot be used. */
const char *disk_mount(void);
/* The device has failed since the mount, so what littlefs remembers may be wrong. */
bool disk_is_lost(void);
/* Passes a count through, and turns littlefs's errors into the C library's. */
int disk_result(int result);

#endif
