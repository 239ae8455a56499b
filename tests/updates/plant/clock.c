#include "clock.h"

static int now = 1000;

int clock_ticks(void) { return now; }
int clock_set(int ticks) { return now = ticks; }
