#include "../../system/posix.h"
#include <patina.h>
#include <sleeper.h>

static int work(void *unused) { return sleeper_work() + !unused; }

/* The killed thread waits to the end, and lets this less urgent one run meanwhile. */
int main(void)
{
    CHECK(patina_thread_set_params(patina_thread_self(), &(patina_thread_params_t){.priority = 2}) == 0);
    for (int round = 0; round < 3; round++) {
        patina_thread_t thread;
        patina_time_t start = patina_time_current();
        CHECK(patina_thread_create(&thread, work, NULL, &(patina_thread_params_t){.priority = 10}) == 0);
        CHECK(patina_thread_kill(thread) == 0 && patina_time_current() < start + PATINA_MS(1));
        CHECK(patina_thread_join(thread, NULL) == 0 && patina_time_current() >= start + PATINA_MS(3));
    }
    puts("passed");
    return 0;
}
