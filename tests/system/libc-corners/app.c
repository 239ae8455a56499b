#include "../check.h"
#include "parts.h"
#include <stdio.h>
#include <stdlib.h>

static void first_handler(void) { printf("first handler, "); }
static void second_handler(void) { printf("second handler, "); }
__attribute__((destructor)) static void destructor(void) { printf("destructor\n"); }

static int register_second(void *unused) { return atexit(second_handler); }

int patina_init(void)
{
    seed_at_start_up();
    return atexit(first_handler);
}

int main(void)
{
    check_state();
    check_atomics();
    check_durations();
    check_files();
    check_floats();
    check_kills();
    check_streams();
    OK(join(start(register_second, NULL, 20)));
    return passed();
}
