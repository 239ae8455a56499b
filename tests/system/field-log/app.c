#include "../check.h"
#include <stdio.h>
#include <string.h>

/* The link fails if a call below the level leaves any code. */
int defined_nowhere(void);

static void log_long_lines(void)
{
    char text[200] = "";
    memset(text, 'x', sizeof text - 1);
    patina_log(PATINA_LOG_ERROR, "%s", text);
    for (size_t at = 1; at + 2 < sizeof text; at += 2)
        memcpy(&text[at], (const char[]){'\xC3', '\xA9'}, 2);
    patina_log(PATINA_LOG_ERROR, "%s", text);
}

int main(void)
{
    OK(patina_thread_sleep_until(PATINA_MS(250)));
    patina_log(PATINA_LOG_INFO, "hidden %d", defined_nowhere());
    patina_log(PATINA_LOG_WARNING, "%d volts", 3);
    patina_log(PATINA_LOG_ERROR, "a line end is not doubled\n");
    patina_log(PATINA_LOG_ERROR, "nor is a serial terminal's\r\n");
    patina_log(PATINA_LOG_ERROR, "one\n[other] line\033[31m");
    log_long_lines();

    printf("begun");
    for (volatile int level = PATINA_LOG_WARNING; level < 9; level++)
        patina_log((patina_log_level_t)level, level == PATINA_LOG_WARNING ? "chosen at run time" : "hidden");
    printf(" and finished\n");

    char byte;
    EQUAL(patina_io_read(&byte, 1, PATINA_FOREVER), -EPERM);
    EQUAL(patina_io_prompt("hidden", 0), -EPERM);
    EQUAL(getchar(), EOF);
    EQUAL(patina_system_reboot(), -EPERM);
    EQUAL(patina_watchdog_feed(), -EPERM);

    OK(patina_thread_sleep_until(PATINA_MS(4000000)));
    patina_log(PATINA_LOG_ERROR, "late");
    return passed();
}
