#include "../check.h"

/* It is next in line after the keeper, and so before main. */
static int get_in_the_way(void *unused)
{
    (void)unused;
    spin_until(in(PATINA_MS(1)));
    return 0;
}

int patina_init(void)
{
    start(get_in_the_way, NULL, 10);
    return 0;
}

int main(void) { return 0; }
