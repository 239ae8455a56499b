/* A QEMU plugin that writes the 32-bit address of every instruction that runs, from the first visit
 * to one address onwards. Arguments: start=ADDRESS,to=FILE. */
#include "qemu_plugin.h"
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *trace;
static uint32_t first_address;
static bool recording;

static void on_instruction(unsigned, void *data)
{
    uint32_t address = (uint32_t)(uintptr_t)data;
    recording |= address == first_address;
    if (recording)
        fwrite(&address, sizeof address, 1, trace);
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
    start_watching(id);
    return 0;
}
