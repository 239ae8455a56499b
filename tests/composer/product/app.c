#include <patina.h>
#include <sums.h>
#include <ticker.h>

/* QEMU lets a period of its timer go by unseen if the CPU is idle. */
static int keep_busy(void *unused)
{
    for (;;) {
    }
    return 0;
}

int main(void)
{
    patina_thread_t busy;
    int error = patina_thread_create(&busy, keep_busy, NULL, &(patina_thread_params_t){.priority = 1});
    patina_time_t begun = patina_time_current();
    if (error || ticker_wait(5) != 0)
        return 1;
    int tens = (int)((patina_time_current() - begun) / PATINA_US(10));
    patina_io_print("5 ticks took %d us, sum %d\n", 10 * tens, sum_up_to(5));
    return 0;
}
