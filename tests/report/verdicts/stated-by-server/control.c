#include "../task.h"
#include "store.h"
static void job(void) { store_hold(0); }
int main(void) { return periodic(job, 1, PATINA_MS(10)); }
