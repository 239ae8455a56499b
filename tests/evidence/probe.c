/* A QEMU plugin that watches every instruction of an unchanged image.
 *
 * Interrupts are masked in the kernel, its handlers and the scheduler, but for one window in
 * path_preemption_point. Every part has addresses of its own, so an instruction's address tells whether they
 * are. A "boundary" is a point at which an interrupt can be taken.
 *
 * Arguments are NAME=ADDRESS, and out=FILE for these lines:
 *   stretch LENGTH ADDRESS...   the longest masked stretch after boot, for each way into the scheduler
 *   hit BOUNDARY ADDRESS        the first interrupt between probe_begin() and probe_end()
 *   calm SYSTEM_CALLS ADDRESS...   no interrupt came between them; an address for each boundary */
#include "../../bench/trace/qemu_plugin.h"
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRAIL_LIMIT = 8192, ENTRY_LIMIT = 256 };

struct trail {
    uint64_t length;
    uint32_t addresses[TRAIL_LIMIT];
};

static uint32_t system_call, interrupt, fault, window; /* in the kernel */
static uint32_t kernel_start, kernel_end, handlers_start, handlers_end, sched_start, sched_end, begin, end;
static FILE *out;

static bool has_booted;
static uint32_t entry; /* the current stretch's first address in the scheduler, or 0 */
static struct trail stretch, longest[ENTRY_LIMIT];
static uint32_t entries[ENTRY_LIMIT], entry_count;

static bool is_watching;
static struct trail boundaries;
static unsigned system_calls;

static void extend(struct trail *trail, uint32_t address)
{
    if (trail->length < TRAIL_LIMIT)
        trail->addresses[trail->length] = address;
    trail->length++;
}

static void print(const char *what, uint64_t number, const struct trail *trail)
{
    (void)fprintf(out, "%s %llu", what, (unsigned long long)number);
    for (size_t i = 0; i < trail->length && i < TRAIL_LIMIT; i++)
        (void)fprintf(out, " %u", trail->addresses[i]);
    (void)fputc('\n', out);
}

static void end_stretch(void)
{
    if (has_booted) {
        uint32_t i = 0;
        while (i < entry_count && entries[i] != entry)
            i++;
        if (i == ENTRY_LIMIT)
            abort();
        entries[i] = entry;
        entry_count += i == entry_count;
        if (stretch.length > longest[i].length)
            longest[i] = stretch;
    }
    has_booted |= entry != 0; /* The scheduler's first call is the last step of the boot. */
    stretch.length = entry = 0;
}

static void on_masked(unsigned cpu, void *address)
{
    (void)cpu;
    extend(&stretch, (uintptr_t)address);
}

static void on_scheduler(unsigned cpu, void *address)
{
    entry = entry ? entry : (uintptr_t)address;
    on_masked(cpu, address);
}

static void on_boundary(unsigned cpu, void *data)
{
    (void)cpu;
    uint32_t address = (uintptr_t)data;
    if (stretch.length > 0)
        end_stretch();
    if (address == end && is_watching) {
        print("calm", system_calls, &boundaries);
        is_watching = false;
    }
    if (is_watching)
        extend(&boundaries, address);
    if (address == begin) {
        is_watching = true;
        boundaries.length = system_calls = 0;
        extend(&boundaries, address);
    }
}

static void on_vector(unsigned cpu, void *address)
{
    uint32_t vector = (uintptr_t)address;
    /* These two can follow a return to user mode at once, with no instruction run there. */
    if (vector == interrupt || vector == fault)
        end_stretch();
    system_calls += vector == system_call;
    if (vector == interrupt && is_watching && boundaries.length <= TRAIL_LIMIT) {
        (void)fprintf(out, "hit %u %u\n", (unsigned)boundaries.length - 1,
                      boundaries.addresses[boundaries.length - 1]);
        is_watching = false;
    }
    on_masked(cpu, address);
}

static instruction_watcher *watcher_of(uintptr_t address)
{
    if (address >= sched_start && address < sched_end)
        return on_scheduler;
    if (address >= handlers_start && address < handlers_end)
        return on_masked;
    if (address < kernel_start || address >= kernel_end || address == window)
        return on_boundary;
    return address == system_call || address == interrupt || address == fault ? on_vector : on_masked;
}

static void on_end(void)
{
    for (uint32_t i = 0; i < entry_count; i++)
        print("stretch", longest[i].length, &longest[i]);
    (void)fclose(out);
}

static const char *argument(int argc, char **argv, const char *prefix)
{
    for (int i = 0; i < argc; i++) {
        if (strncmp(argv[i], prefix, strlen(prefix)) == 0)
            return argv[i] + strlen(prefix);
    }
    return "";
}

int qemu_plugin_install(uint64_t id, const void *, int argc, char **argv)
{
    if (argc == 0)
        return 0;
    system_call = strtoul(argument(argc, argv, "system_call="), NULL, 0);
    interrupt = strtoul(argument(argc, argv, "interrupt="), NULL, 0);
    fault = strtoul(argument(argc, argv, "fault="), NULL, 0);
    window = strtoul(argument(argc, argv, "window="), NULL, 0);
    kernel_start = strtoul(argument(argc, argv, "kernel_start="), NULL, 0);
    kernel_end = strtoul(argument(argc, argv, "kernel_end="), NULL, 0);
    handlers_start = strtoul(argument(argc, argv, "handlers_start="), NULL, 0);
    handlers_end = strtoul(argument(argc, argv, "handlers_end="), NULL, 0);
    sched_start = strtoul(argument(argc, argv, "sched_start="), NULL, 0);
    sched_end = strtoul(argument(argc, argv, "sched_end="), NULL, 0);
    begin = strtoul(argument(argc, argv, "probe_begin="), NULL, 0);
    end = strtoul(argument(argc, argv, "probe_end="), NULL, 0);
    out = fopen(argument(argc, argv, "out="), "w");
    start_watching(id);
    return out ? 0 : -1;
}
