/* The driver answers an interrupt, and then never calls the scheduler again. Its budget still stops it. */
#include "../../system/check.h"

#include "../../report/timing.h"

int main(void)
{
    OK(patina_thread_sleep_until(START + PATINA_US(20)));
    patina_time_t longest = 0;
    for (patina_time_t last = patina_time_current(), now; last < START + PATINA_MS(5); last = now) {
        now = patina_time_current();
        longest = now - last > longest ? now - last : longest;
    }
    CHECK(longest > PATINA_US(1900) && longest < PATINA_US(2005));
    return passed();
}
