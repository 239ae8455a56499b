/* The record that lasts over a warm reset. Every change leaves it sealed, since a reset may come at any time.
 * What RAM holds at power-on, or what a loader has made of it, fails the mark or one of the two sums. */
#ifndef KERNEL_RESETS_RECORD_H
#define KERNEL_RESETS_RECORD_H

#include <resets/reset_record.h>
#include <patina/system.h>
#include <stdbool.h>
#include <stddef.h>

#define RECORD_VERSION 1
#define RECORD_MARK    (0x50615200u | RECORD_VERSION)
#define EMPTY_SUM      0x811C9DC5u

typedef volatile struct reset_record record_t;

/* Each step is one to one in both arguments, so no change of one word or byte goes unseen. */
static inline uint32_t sum_with(uint32_t sum, uint32_t value)
{
    sum = (sum ^ value) * 0x9E3779B1u;
    return sum ^ sum >> 15;
}

static inline uint32_t record_sum(const record_t *record)
{
    uint32_t sum = EMPTY_SUM;
    for (size_t i = 0; i < offsetof(struct reset_record, sum) / sizeof(uint32_t); i++)
        sum = sum_with(sum, ((const volatile uint32_t *)record)[i]);
    return sum;
}

static inline void record_seal(record_t *record) { record->sum = record_sum(record); }

static inline void record_begin_report(record_t *record)
{
    record->report_bytes = 0;
    record->report_sum = EMPTY_SUM;
}

/* What does not fit is left out. */
static inline void record_add_to_report(record_t *record, const char *bytes, size_t count)
{
    uint32_t length = record->report_bytes, sum = record->report_sum;
    for (size_t i = 0; i < count && length < RESET_REPORT_BYTES; i++) {
        record->report[length++] = (uint8_t)bytes[i];
        sum = sum_with(sum, (uint8_t)bytes[i]);
    }
    record->report_bytes = length;
    record->report_sum = sum;
}

/* It names nobody. */
static inline void record_set_cause(record_t *record, patina_reset_cause_t cause)
{
    record->cause = cause;
    for (size_t i = 0; i < RESET_NAME_WORDS; i++)
        record->name[i] = 0;
}

static inline bool record_has_sound_report(const record_t *record)
{
    uint32_t sum = EMPTY_SUM;
    for (size_t i = 0; i < record->report_bytes && i < RESET_REPORT_BYTES; i++)
        sum = sum_with(sum, record->report[i]);
    return record->report_bytes <= RESET_REPORT_BYTES && sum == record->report_sum;
}

/* At boot. A reset for which nobody gave a cause, such as a button's, counts as power-on. */
static inline void record_recover(record_t *record, bool by_watchdog)
{
    bool is_sound = record->mark == RECORD_MARK && record->sum == record_sum(record);
    if (!is_sound || !record_has_sound_report(record))
        record_begin_report(record);
    if (!is_sound || by_watchdog)
        record_set_cause(record, by_watchdog ? PATINA_RESET_WATCHDOG : PATINA_RESET_POWER_ON);
    record->reboots = record->cause == PATINA_RESET_POWER_ON ? 0 : is_sound ? record->reboots + 1 : 1;
    record->mark = RECORD_MARK;
    record_seal(record);
}

#endif
