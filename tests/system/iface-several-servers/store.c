#include "store.h"

int store_mark(void) { return MARK; }
int store_sum(struct pair pair) { return MARK * (pair.first + pair.second); }
int store_name(char *name, unsigned length) { return length ? name[0] = 'a' + MARK : -1; }
