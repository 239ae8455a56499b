#include "store.h"

static int total;

int store_put(int value) { return total += value; }
int store_erase(void) { return total = 0; }
