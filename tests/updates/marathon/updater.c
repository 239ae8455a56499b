#include "ledger.h"
#include "parcels.h"

#define HEADER_BYTES 120

/* The first parcels are the two images. Each of the others is a header and a signature. */
enum { SOUND, CRASHING, FIRST_COVER };

static void write_update(unsigned version)
{
    struct parcel image = parcel_at(version % 10 ? SOUND : CRASHING),
                  cover = parcel_at(FIRST_COVER + version - 1);
    OK(patina_update_begin("store", image.size + cover.size));
    OK(patina_update_write(cover.bytes, HEADER_BYTES));
    OK(patina_update_write(image.bytes, image.size));
    OK(patina_update_write(cover.bytes + HEADER_BYTES, cover.size - HEADER_BYTES));
}

static unsigned settled_version(void)
{
    patina_slot_t slot;
    for (OK(patina_update_status("store", &slot)); slot.on_trial; OK(patina_update_status("store", &slot)))
        nap(PATINA_US(100));
    return slot.version;
}

/* The second commit checks the same signature, and then stops where the first ended the old run. */
static void time_the_first_update(volatile struct ledger *ledger)
{
    write_update(1);
    patina_time_t began = patina_time_current();
    OK(patina_update_commit());
    EQUAL(settled_version(), 1);
    patina_time_t until_main = ledger->slot_began - began;
    write_update(1);
    began = patina_time_current();
    EQUAL(patina_update_commit(), -ESTALE);
    patina_time_t checking = patina_time_current() - began;
    patina_io_print("checking=%lu down=%lu\n", (unsigned long)checking,
                    (unsigned long)(until_main - checking));
}

int main(void)
{
    volatile struct ledger *ledger = open_ledger();
    unsigned hoard = ledger->hoard, version = 2;
    time_the_first_update(ledger);
    for (ledger->is_loaded = 1; !ledger->periods;)
        nap(PATINA_MS(10));
    for (; parcel_at(FIRST_COVER + version - 1).size; version++) {
        write_update(version);
        OK(patina_update_commit());
        EQUAL(settled_version(), version - (version % 10 == 0));
        nap(PATINA_US(version % 97)); /* so that the swaps fall at all points of the others' periods */
        EQUAL(ledger->hoard, hoard);
    }
    nap(PATINA_MS(1));
    struct ledger end;
    do
        end = *ledger;
    while (end.sent != ledger->sent);
    patina_io_print("updates=%u runs=%u hoard=%u sent=%u received=%u\n", version - 1, end.runs, hoard,
                    end.sent, end.received);
    patina_io_print("periods=%u missed=%u latest_start=%lu\n", end.periods, end.missed,
                    (unsigned long)end.latest_start);
    return 0;
}
