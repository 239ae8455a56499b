#include "../check.h"

int main(void)
{
    volatile uint32_t *ticks;
    OK(patina_mem_shared_map_named("ticks", (void **)&ticks, &(size_t){0}));
    for (;; ++*ticks)
        nap(PATINA_US(50));
}
