/* Spends its budget on interrupts and switches. */
#include "neighbour.h"

int main(void)
{
    for (;;) {
        for (patina_time_t end = await_episode(), now; (now = patina_time_current()) < end;) {
            patina_thread_sleep_until(now + KNACK * 150);
            if (KNACK % 2)
                touch_fpu();
        }
    }
}
