/* A QEMU plugin that writes a record for every instruction that runs, and after it one for each of its loads
 * and stores, from the first visit to one address onwards. Arguments: start=ADDRESS,to=FILE. */
#include "qemu_plugin.h"
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *trace;
static uint32_t first_address;
static bool recording;

struct record {
    uint32_t address;
    uint16_t bytes; /* 0 for an instruction */
    uint16_t is_device;
};

static void write_record(struct record record) { (void)fwrite(&record, sizeof record, 1, trace); }

static void on_instruction(unsigned, void *data)
{
    uint32_t address = (uint32_t)(uintptr_t)data;
    recording |= address == first_address;
    if (recording)
        write_record((struct record){.address = address});
}

static void note_access(unsigned, uint32_t facts, uint64_t address, void *)
{
    if (recording)
        write_record((struct record){(uint32_t)address, (uint16_t)(1 << qemu_plugin_mem_size_shift(facts)),
                                     qemu_plugin_hwaddr_is_io(qemu_plugin_get_hwaddr(facts, address))});
}

static instruction_watcher *watcher_of(uintptr_t) { return on_instruction; }
static void on_end(void) { (void)fclose(trace); }

int qemu_plugin_install(uint64_t id, const void *, int count, char **arguments)
{
    if (count == 0)
        return 0;
    if (count != 2 || !(trace = fopen(strchr(arguments[1], '=') + 1, "wb")))
        return 1;
    first_address = (uint32_t)strtoul(strchr(arguments[0], '=') + 1, NULL, 0);
    on_access = note_access;
    start_watching(id);
    return 0;
}
