#include "server.h"
#include <patina.h>

static int count;

int patina_init(void)
{
    count = (int)patina_process_arg();
    return 0;
}

int server_count(void) { return ++count; }
int server_sleep(void) { return patina_thread_sleep_until(PATINA_FOREVER); }
int server_crash(void) { __builtin_trap(); }
