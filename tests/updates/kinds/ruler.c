#include "check.h"

enum { BUILT_IN, SOUND, SPINS };

int main(void)
{
    const volatile uint32_t *post;
    while (EDITION == SPINS) {
    }
    if (EDITION == SOUND) {
        OK(patina_update_confirm());
        return patina_thread_sleep_until(PATINA_FOREVER);
    }
    OK(patina_mem_shared_map_named("post", (void **)&post, NULL));
    while (!post[0])
        nap(PATINA_MS(1));
    OK(patina_update_begin("ruler", post[0]));
    OK(patina_update_write((const void *)&post[1], post[0]));
    patina_update_commit();
    patina_io_print("FAILED: the old run has gone on\n");
    return 1;
}
