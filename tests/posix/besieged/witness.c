#include <patina.h>
#include <status.h>

int main(void)
{
    volatile struct status *status;
    if (patina_mem_shared_map_named("status", (void **)&status, NULL) < 0)
        return 1;
    while (patina_thread_sleep_until(patina_time_current() + PATINA_MS(100)) == 0)
        patina_io_print("%lu cycles, %lu missed, worst %lu\n", (unsigned long)status->cycles,
                        (unsigned long)status->missed, (unsigned long)status->worst_response_ns);
    return 1;
}
