/* The record that lasts over a reset: it is believed when it is whole, and never else. */
#include "../../kernel/resets/record.h"
#include "property.h"
#include <string.h>

static struct reset_record record;

static bool says_power_on(void)
{
    static const uint32_t nobody[RESET_NAME_WORDS];
    return record.cause == PATINA_RESET_POWER_ON && record.reboots == 0 && record.report_bytes == 0 &&
           memcmp(record.name, nobody, sizeof nobody) == 0;
}

static void power_on(void)
{
    uint8_t pattern = one_in(2) ? 0 : 0xFF;
    bool is_noise = one_in(2);
    for (size_t i = 0; i < sizeof record; i++)
        ((uint8_t *)&record)[i] = is_noise ? (uint8_t)any32() : pattern;
    record.mark = one_in(2) ? RECORD_MARK : record.mark;
    record_recover(&record, false);
    CHECK(says_power_on());
}

static void fault(void)
{
    record_begin_report(&record);
    for (uint32_t pieces = 1 + below(RESET_REPORT_BYTES / 3); pieces > 0; pieces--)
        record_add_to_report(&record, (const char *)&(uint64_t){any64()}, 1 + below(8));
    record_set_cause(&record, PATINA_RESET_FAULT);
    record.name[0] = any32();
    record_seal(&record);
}

static void flip_a_bit_in(void *bytes, uint32_t count) { ((uint8_t *)bytes)[below(count)] ^= 1 << below(8); }

static void try_resets(void)
{
    power_on();
    fault();
    struct reset_record before = record;
    record_recover(&record, false);
    CHECK(record.cause == PATINA_RESET_FAULT && record.reboots == 1 && record.name[0] == before.name[0]);
    record_recover(&record, true);
    CHECK(record.cause == PATINA_RESET_WATCHDOG && record.reboots == 2 && record.name[0] == 0);
    CHECK(record.report_bytes == before.report_bytes && record.report_bytes <= RESET_REPORT_BYTES);
    CHECK(memcmp(record.report, before.report, sizeof record.report) == 0);

    record_set_cause(&record, PATINA_RESET_POWER_ON); /* It runs, until somebody presses the button. */
    record_seal(&record);
    record_recover(&record, false);
    CHECK(record.reboots == 0 && record.report_bytes == before.report_bytes);

    record = before;
    flip_a_bit_in(record.report, record.report_bytes);
    record_recover(&record, false);
    CHECK(record.cause == PATINA_RESET_FAULT && record.report_bytes == 0);

    record = before;
    flip_a_bit_in(&record, offsetof(struct reset_record, report));
    record_recover(&record, false);
    CHECK(says_power_on());

    record = before;
    record.mark++; /* another version's */
    record_seal(&record);
    record_recover(&record, false);
    CHECK(says_power_on());
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    for (int round = 0; round < 1000; round++)
        try_resets();
    return 0;
}
