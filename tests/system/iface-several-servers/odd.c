#include "odd.h"

long long store_mark(int extra) { return (1LL << 40) + extra; }
int odd_one(void) { return 1; }
