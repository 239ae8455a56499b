#include "fragile.h"

int fragile_crash(void) { __builtin_trap(); }
int fragile_nothing(void) { return 0; }
