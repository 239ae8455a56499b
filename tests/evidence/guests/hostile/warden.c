/* Runs the hostile component again whenever it has ended, or has put itself to sleep. */
#include "notes.h"

int main(void)
{
    volatile struct notes *notes = notes_map();
    for (uint32_t random_state = SEED;; notes->runs++) {
        patina_process_t hostile;
        OK(patina_process_create(&hostile, "hostile", random_next(&random_state)));
        uint32_t calls;
        do {
            calls = notes->calls;
            OK(patina_thread_sleep_until(from_now(PATINA_US(calls % 64 + 200))));
        } while (notes->calls != calls);
        OK(patina_process_kill(hostile));
        OK(patina_process_join_until(hostile, NULL, from_now(PATINA_MS(50))));
    }
}
