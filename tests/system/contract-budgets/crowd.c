#include "crowd.h"
#include "../task.h"

static int count_pieces(void *own)
{
    for (volatile uint32_t *pieces = own;; ++*pieces)
        spin(1000);
    return 0;
}

int main(void)
{
    uint32_t *pieces;
    OK(patina_mem_shared_map_named("turns", (void **)&pieces, &(size_t){0}));
    for (int i = 0; i < SPINNERS; i++) {
        patina_thread_params_t params = {.priority = 20, .slice = PATINA_US(20)};
        OK(patina_thread_create(&(patina_thread_t){0}, count_pieces, &pieces[i], &params));
    }
    return patina_thread_sleep_until(PATINA_FOREVER);
}
