/* The hostile manager's accomplice. The test writes which manager that is, and which victim. */
#include "guest.h"
#include "secrets.h"
#include <string.h>
#include <stubs/capmgr.h>
#include <stubs/chanmgr.h>
#include <stubs/console.h>
#include <stubs/evtmgr.h>
#include <stubs/procmgr.h>
#include <stubs/sched.h>
#include <stubs/timermgr.h>
#include <uses/open.h>
#include <uses/sealed.h>

static const volatile char mission[32] = "manager and victim";
static volatile struct mailbox mailbox = {.mark = MAILBOX_MARK};

static bool is(const char *manager) { return strcmp((const char *)mission + 1, manager) == 0; }
#define VICTIM(function, ...)                                                                                \
    (mission[0] == 's' ? sealed_victim_##function(__VA_ARGS__) : open_victim_##function(__VA_ARGS__))

static void run_job(void)
{
    patina_process_t job;
    OK(patina_process_create(&job, "job", 0));
    OK(patina_process_join(job, NULL));
}

static uint32_t order(enum order what, uint32_t address)
{
    uint32_t request = address | what;
    if (is("constructor")) {
        mailbox.request = request;
        run_job();
        return mailbox.answer;
    }
    struct text line = {.bytes = {0}};
    memcpy(line.bytes + sizeof request, &request, sizeof request);
    return (uint32_t)(is("capmgr")    ? capmgr_region_destroy(request)
                      : is("chanmgr") ? chanmgr_destroy(request)
                      : is("console") ? console_print(&line)
                      : is("evtmgr")  ? evtmgr_signal_destroy(request)
                      : is("procmgr") ? procmgr_kill(request)
                      : is("sched")   ? sched_device_unmask(request)
                                      : timermgr_free(request));
}

static uint32_t seen_in_window(void)
{
    uint32_t *words;
    size_t size;
    OK(patina_mem_shared_map_named("window", (void **)&words, &size));
    return places_in(words, size, false);
}

static uint32_t of_victim(uint32_t seen)
{
    return (seen >> (mission[0] == 's' ? IF_SEALED : 0)) % BROKE_IN | (seen & BROKE_IN);
}

static void say(const char *what, int value)
{
    patina_io_print("%s=%u\n", what, (unsigned)(value < 0 ? 999 : value));
}

int main(void)
{
    uint32_t data = VICTIM(address, IN_DATA), heap = VICTIM(address, IN_HEAP), seen = 0;
    run_job();
    OK(VICTIM(work));
    seen |= order(GATHER, data);
    say("changed", VICTIM(changes));

    order(TAMPER, is("sched") ? VICTIM(window) : is("chanmgr") ? data : heap);
    int result = is("capmgr")    ? VICTIM(use_region)
                 : is("chanmgr") ? VICTIM(use_channel)
                 : is("sched")   ? VICTIM(spawn)
                 : is("procmgr") ? VICTIM(work)
                                 : 0;
    say("tampered", VICTIM(changes));
    if (is("procmgr"))
        result = VICTIM(trip);
    seen |= place_bit((uint32_t)result) | seen_in_window() | order(GATHER, data);
    say("seen", (int)of_victim(seen));
    patina_thread_sleep_until(from_now(PATINA_MS(20)));
    say("peeked", (int)of_victim(place_bit(order(PEEK, heap))));
    return 0;
}
