#include "../check.h"

enum { INSTANTS = 36, DEPTH = 3 };

static patina_endpoint_t out, back;
static patina_time_t began;

static int trap_after(void *instants)
{
    patina_thread_sleep_until(began + (uintptr_t)instants * patina_timer_precision());
    __builtin_trap();
}

static void move(int sends, patina_time_t deadline)
{
    char word[4] = "";
    if (sends)
        OK(patina_channel_send_until(&out, word, sizeof word, deadline));
    else
        EQUAL(patina_channel_recv_until(&back, word, sizeof word, deadline), sizeof word);
}

int main(void)
{
    unsigned run = patina_process_restarts();
    OK(patina_channel_retrieve_send(&out, "out"));
    OK(patina_channel_retrieve_recv(&back, "back"));
    for (int i = 0; i < 2 * (DEPTH + 1); i++)
        move(i % 2, in(PATINA_MS(10)));
    if (run == 2 * INSTANTS)
        return passed();

    began = in(PATINA_US(500));
    start(trap_after, (void *)(run / 2), 30);
    patina_thread_sleep_until(began - PATINA_US(20)); /* The peer catches up, and waits. */
    spin_until(began);
    move(run % 2, PATINA_FOREVER);
    return patina_thread_sleep_until(PATINA_FOREVER);
}
