#include <uses/right.h>

int store_mark(void) { return 100 + right_store_mark(); }
int store_sum(struct pair pair) { return 100 + right_store_sum(pair); }
int store_name(char *name, unsigned length) { return 100 + right_store_name(name, length); }
