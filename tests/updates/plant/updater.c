#include "check.h"
#include "parcels.h"
#include "spare.h"
#include "store.h"

#define TRIAL PATINA_MS(20)

/* As test_updating.py gives them. */
enum {
    THREADED,
    FAULTS_IN_INIT,
    HANGS_IN_INIT,
    SPINS,
    PASSIVE,
    GREEDY,
    BY_A_STRANGER,
    FOR_ANOTHER_SYSTEM,
    SPARE,
    JOB,
};

static int update(const char *slot, unsigned parcel) { return install(slot, parcel_at(parcel)); }

#define SLOT_IS(name, wanted_version, wanted_trial)                                                          \
    do {                                                                                                     \
        patina_slot_t slot;                                                                                  \
        OK(patina_update_status(name, &slot));                                                               \
        EQUAL(slot.version, wanted_version);                                                                 \
        EQUAL(slot.on_trial, wanted_trial);                                                                  \
    } while (0)

static struct summary summary(void)
{
    struct summary got;
    OK(store_summary(&got));
    return got;
}

static int with_byte_changed(struct parcel parcel, size_t at)
{
    OK(patina_update_begin("store", parcel.size));
    OK(patina_update_write(parcel.bytes, at));
    OK(patina_update_write(&(uint8_t){parcel.bytes[at] ^ 1}, 1));
    OK(patina_update_write(parcel.bytes + at + 1, parcel.size - at - 1));
    return patina_update_commit();
}

static void refusals_leave_the_old_run_alone(void)
{
    struct parcel good = parcel_at(THREADED);
    EQUAL(summary().calls, 100);
    EQUAL(patina_update_begin("clock", good.size), -EPERM);
    EQUAL(patina_update_begin("nobody", good.size), -EPERM);
    EQUAL(patina_update_begin(NULL, good.size), -EINVAL);
    EQUAL(patina_update_begin("store", 24 * 1024 + 185), -EFBIG);
    EQUAL(patina_update_begin("store", SIZE_MAX), -EFBIG);
    EQUAL(patina_update_write("x", 1), -EINVAL);
    EQUAL(patina_update_commit(), -EINVAL);
    OK(patina_update_abort());

    OK(patina_update_begin("store", 24 * 1024 + 184));
    EQUAL(patina_update_begin("job", 1000), -EBUSY);
    OK(patina_update_write(good.bytes, good.size));
    EQUAL(patina_update_commit(), -EBADMSG);
    OK(patina_update_begin("store", 3));
    EQUAL(patina_update_write("four", 4), -EFBIG);
    EQUAL(patina_update_commit(), -EINVAL);
    OK(patina_update_begin("store", 3));
    EQUAL(patina_update_write(NULL, 3), -EINVAL);

    EQUAL(install("store", (struct parcel){good.bytes, 0}), -EBADMSG);
    EQUAL(install("store", (struct parcel){good.bytes, good.size - 1}), -EBADMSG);
    size_t places[] = {0, 8, 12, 16, 20, 24, 56, 88, 120, good.size - 65, good.size - 1};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        EQUAL(with_byte_changed(good, places[i]), -EBADMSG);
    EQUAL(update("store", BY_A_STRANGER), -EBADMSG);
    EQUAL(update("store", FOR_ANOTHER_SYSTEM), -ENOEXEC);
    EQUAL(update("store", JOB), -ENOEXEC);
    EQUAL(summary().calls, 101);
    SLOT_IS("store", 0, 0);
}

static void a_killed_updater_leaves_the_slot_usable(void)
{
    patina_process_t rival = launch("rival", 0);
    EQUAL(patina_update_begin("store", 1000), -EBUSY);
    OK(patina_process_kill(rival));
    EQUAL(reap(rival), PATINA_STATUS_KILLED);
    OK(patina_update_begin("store", 1000));
    OK(patina_update_abort());
}

static void a_confirmed_update_stays(patina_endpoint_t *orders)
{
    OK(patina_channel_send(orders, &(int){7}, sizeof(int)));
    OK(update("store", THREADED));
    SLOT_IS("store", 1, 1);
    EQUAL(update("store", SPINS), -EBUSY);
    struct summary first = summary();
    EQUAL(first.edition, 1);
    EQUAL(first.calls, 100);
    EQUAL(first.orders, 7);
    EQUAL(store_wide(1, 2, 3, 4, 5, 6), 22);
    OK(store_confirm());
    nap(2 * TRIAL);
    SLOT_IS("store", 1, 0);
    OK(store_confirm());
    EQUAL(update("store", THREADED), -ESTALE);
    EQUAL(summary().calls, 101);
}

static void a_failed_trial_brings_the_last_code_back(void)
{
    for (unsigned parcel = FAULTS_IN_INIT; parcel <= GREEDY; parcel++) {
        patina_time_t began = patina_time_current();
        OK(update("store", parcel));
        if (parcel == PASSIVE) {
            EQUAL(summary().edition, 5);
            SLOT_IS("store", UINT32_MAX, 1);
            EQUAL(store_crash(), -ECONNRESET);
        }
        EQUAL(summary().edition, 1);
        EQUAL(patina_time_current() - began > TRIAL, parcel == HANGS_IN_INIT || parcel == SPINS);
        SLOT_IS("store", 1, 0);
    }
}

static void an_empty_slot_is_filled(void)
{
    EQUAL(spare_answer(), -ECONNRESET);
    OK(update("spare", SPARE));
    EQUAL(spare_answer(), 42);
    nap(2 * TRIAL);
    SLOT_IS("spare", 0, 0);
    EQUAL(spare_answer(), -ECONNRESET);
    OK(update("spare", SPARE));
    OK(spare_confirm());
    nap(2 * TRIAL);
    EQUAL(spare_answer(), 42);
}

static void a_started_slot_is_on_trial_from_its_next_start(void)
{
    EQUAL(reap(launch("job", 0)), 50);
    OK(update("job", JOB));
    nap(2 * TRIAL);
    SLOT_IS("job", 9, 1);
    EQUAL(reap(launch("job", 0)), 51);
    nap(2 * TRIAL);
    SLOT_IS("job", 0, 0);
    EQUAL(reap(launch("job", 0)), 50);
    OK(update("job", JOB));
    EQUAL(reap(launch("job", 1)), 51);
    SLOT_IS("job", 9, 0);
}

int main(void)
{
    patina_endpoint_t orders;
    OK(patina_channel_retrieve_send(&orders, "orders"));
    OK(patina_update_confirm());
    refusals_leave_the_old_run_alone();
    a_killed_updater_leaves_the_slot_usable();
    a_confirmed_update_stays(&orders);
    a_failed_trial_brings_the_last_code_back();
    an_empty_slot_is_filled();
    a_started_slot_is_on_trial_from_its_next_start();
    return passed();
}
