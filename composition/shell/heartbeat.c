/* Its lines appear above the one that you are typing. */
#include <patina.h>

int main(void)
{
    for (unsigned beats = 1;; beats++) {
        patina_thread_sleep_until(patina_time_current() + PATINA_MS(10000));
        patina_log(PATINA_LOG_INFO, "beat %u", beats);
    }
}
