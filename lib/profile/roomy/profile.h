/* For boards with memory to spare: whatever is fastest. The composer reads the numbers. */
#ifndef PROFILE_H
#define PROFILE_H

#include <stdint.h>

#define HAS_SLOW_CODE     0
#define PRINTER_BYTES     2048u
#define REPORT_FRAMES     4
#define REPORT_CODE_WORDS 20
#define FAULTS_KEPT       4u

#define RESET_REPORT_BYTES 4096u

/* A handle table has an entry for every index that its mask lets through. */
static inline uint32_t index_in_table(uint32_t index, uint32_t) { return index; }

#endif
