#include "../check.h"
int main(void)
{
    patina_timer_t stale, fresh;
    patina_timer_create(&stale);
    patina_timer_free(stale);
    for (unsigned n = 1; n <= 300000; n++) {
        if (patina_timer_create(&fresh))
            return 2;
        if (fresh.source.id == stale.source.id) {
            int by_stale = patina_timer_free(stale), by_owner = patina_timer_cancel(fresh);
            patina_io_print("after %u reuses: free(stale) = %d, then cancel(fresh) = %d\n", n, by_stale,
                            by_owner);
            return 1;
        }
        patina_timer_free(fresh);
    }
    return passed();
}
