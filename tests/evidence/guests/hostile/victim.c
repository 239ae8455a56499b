/* A 10 kHz loop that checks its deadline, its data and each of its handles in every period. It talks
 * to the hostile component over three channels, and serves it. */
#include "notes.h"
#include "vault.h"
#include <string.h>

#define PERIOD        PATINA_US(100)
#define LATE          PATINA_US(5)
#define MESSAGE_BYTES 12
#define CANARY        0xA5

enum { TAG_TIMER, TAG_SIGNAL };

static patina_event_t handler;
static patina_timer_t timer;
static patina_signal_t signal;
static patina_mutex_t mutex;
static patina_region_t region;
static patina_channel_t channel;
static patina_endpoint_t own_sender, own_receiver, inward, outward, copied;
static uint32_t *treasures[3], in_image[PATINA_PAGE_SIZE / 4];
static unsigned corrupt_rings, messages, served;
static patina_time_t busy;

int vault_reverse(const char *label, void *bytes, size_t length)
{
    CHECK(strlen(label) + length <= PATINA_CALL_SIZE);
    for (uint8_t *low = bytes, *high = low + length; low < high--; low++) {
        uint8_t byte = *low;
        *low = *high;
        *high = byte;
    }
    served++;
    return 0;
}

static void acquire(volatile struct notes *notes)
{
    OK(patina_event_create(&handler));
    OK(patina_timer_create(&timer));
    OK(patina_signal_create(&signal));
    OK(patina_mutex_create(&mutex, 0));
    OK(patina_event_add(handler, timer.source, TAG_TIMER));
    OK(patina_event_add(handler, signal.source, TAG_SIGNAL));
    OK(patina_channel_create(&channel, NULL, 4, 1));
    OK(patina_channel_get_send(&own_sender, channel));
    OK(patina_channel_get_recv(&own_receiver, channel));
    OK(patina_channel_retrieve_recv(&inward, "inward"));
    OK(patina_channel_retrieve_send(&outward, "outward"));
    OK(patina_channel_retrieve_recv(&copied, "copied"));

    treasures[0] = in_image;
    OK(patina_mem_alloc_pages((void **)&treasures[1], 1));
    OK(patina_mem_shared_create_anon(&region, 1));
    OK(patina_mem_shared_map_anon(region, (void **)&treasures[2], &(size_t){0}));
    for (size_t i = 0; i < COUNT_OF(treasures) * COUNT_OF(in_image); i++)
        treasures[i % COUNT_OF(treasures)][i / COUNT_OF(treasures)] = ~i;

    uint32_t ids[] = {
        handler.id, timer.source.id,      signal.source.id,        region.id,
        channel.id, own_sender.source.id, patina_thread_self().id, mutex.private_.blockpoint.private_.id};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        notes->victim_ids[i] = ids[i];
}

static void check_data(void)
{
    for (size_t page = 0; page < COUNT_OF(treasures); page++) {
        for (size_t i = 0; i < COUNT_OF(in_image); i++)
            CHECK(treasures[page][i] == ~(i * COUNT_OF(treasures) + page));
    }
}

static void await_notice(uint32_t tag)
{
    patina_notice_t notice;
    OK(patina_event_wait_until(handler, &notice, from_now(2 * PERIOD)));
    CHECK(notice.tag == tag && notice.count == 1);
}

static void check_handles(uint32_t period)
{
    uint32_t echo;
    OK(patina_signal_trigger(signal));
    await_notice(TAG_SIGNAL);
    OK(patina_channel_send(&own_sender, &period, sizeof period));
    EXPECT(patina_channel_recv(&own_receiver, &echo, sizeof echo), sizeof echo);
    CHECK(echo == period);
}

static void count_outcome(int result)
{
    CHECK(result <= MESSAGE_BYTES);
    CHECK(result >= 0 || result == -EAGAIN || result == -EPIPE || result == -EPROTO);
    messages += result >= 0;
    corrupt_rings += result == -EPROTO;
}

static void listen_to(patina_endpoint_t *end)
{
    uint8_t buffer[4 * MESSAGE_BYTES];
    memset(buffer, CANARY, sizeof buffer);
    count_outcome(patina_channel_recv(end, buffer, sizeof buffer));
    for (size_t i = MESSAGE_BYTES; i < sizeof buffer; i++)
        CHECK(buffer[i] == CANARY);
}

/* What it was promised is still there to be had. */
static void check_resources(size_t memory)
{
    void *pages;
    CHECK(patina_mem_available() == memory);
    OK(patina_mem_alloc_pages(&pages, memory / PATINA_PAGE_SIZE));
    OK(patina_mem_shared_destroy_anon(region));
    OK(patina_channel_destroy(channel));
    OK(patina_mutex_destroy(&mutex));
}

static void report(volatile struct notes *notes, unsigned periods, patina_time_t latest)
{
    unsigned succeeded = 0, live_slots = 0;
    for (size_t slot = 0; slot < SLOTS; slot++) {
        succeeded += notes->slots[slot].succeeded;
        live_slots += notes->slots[slot].succeeded > 0;
    }
    patina_io_print("calls=%u succeeded=%u live_slots=%u scribbles=%u runs=%u\n", (unsigned)notes->calls,
                    succeeded, live_slots, (unsigned)notes->scribbles, (unsigned)notes->runs);
    patina_io_print("periods=%u latest_ns=%u messages=%u corrupt_rings=%u served=%u\n", periods,
                    (unsigned)latest, messages, corrupt_rings, served);
    patina_io_print("elapsed_us=%u busy_us=%u spare_us=%u\n", periods * (unsigned)(PERIOD / 1000),
                    (unsigned)(busy / 1000), (unsigned)notes->spare_us);
}

int main(void)
{
    volatile struct notes *notes = notes_map();
    acquire(notes);
    size_t memory = patina_mem_available();
    patina_time_t due = from_now(PERIOD), latest = 0;
    uint32_t period = 0;
    OK(patina_timer_start_periodic(timer, due, PERIOD));
    for (; notes->calls < CALLS; period++, due += PERIOD) {
        await_notice(TAG_TIMER);
        patina_time_t lateness = patina_time_current() - due;
        CHECK(lateness < LATE);
        latest = lateness > latest ? lateness : latest;
        check_data();
        check_handles(period);
        listen_to(&inward);
        listen_to(&copied);
        count_outcome(patina_channel_send(&outward, &period, sizeof period));
        busy += patina_time_current() - due;
    }
    check_resources(memory);
    report(notes, period, latest);
    return 0;
}
