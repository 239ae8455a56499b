/* For boards with `compact = true`: whatever is smallest. The composer reads the numbers. */
#ifndef PROFILE_H
#define PROFILE_H

#include <stdint.h>

#define HAS_SLOW_CODE     1
#define PRINTER_BYTES     160u /* the longest line */
#define REPORT_FRAMES     2
#define REPORT_CODE_WORDS 4
#define FAULTS_KEPT       1u

#define RESET_REPORT_BYTES 768u

/* A handle table has only the entries that are used. The first one's id never matches another index. */
static inline uint32_t index_in_table(uint32_t index, uint32_t count) { return index < count ? index : 0; }

#endif
