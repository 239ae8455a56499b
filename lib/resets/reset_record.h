/* What lasts over a warm reset. */
#ifndef RESETS_RESET_RECORD_H
#define RESETS_RESET_RECORD_H

#include <profile.h>

#define RESET_NAME_WORDS 8

/* Only the kernel reaches it. It may lie in memory that takes no unaligned access. */
struct reset_record {
    uint32_t mark;  /* with the version of this layout */
    uint32_t cause; /* a patina_reset_cause_t: of the last reset until it is cleared, and then of the next */
    uint32_t reboots;
    uint32_t name[RESET_NAME_WORDS];
    uint32_t report_bytes, report_sum;
    uint32_t sum;                       /* of all the words above */
    uint8_t report[RESET_REPORT_BYTES]; /* the lines of the last fault's */
};

#endif
