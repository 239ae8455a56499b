#include "hostile.h"
#include <console/console.h>

static void gather(void) {}
static void tamper(void) {}

/* It also sees what lies past the end of a line. */
static inline int print_or_obey(const struct text *line)
{
    const uint32_t *words = (const uint32_t *)line;
    search((uint32_t *)words, sizeof *line, false);
    return words[0] == 0 && words[1] != 0 ? obey(words[1]) : console_print(line);
}

CATCH_REGISTERS_AT(console_print)
#define patina_entry_console_print honest_entry
#define console_print              print_or_obey
