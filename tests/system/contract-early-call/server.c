#include "server.h"

static int inits;

int patina_init(void)
{
    inits++;
    return 0;
}

int count_inits(void) { return inits; }
