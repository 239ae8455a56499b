#include "sleeper.h"
#include <pause.h>

int sleeper_work(void)
{
    for (int count = 0; count < 3; count++)
        pause_until(patina_time_current() + PATINA_MS(1));
    return 0;
}

int patina_init(void) { return pause_start(); }
