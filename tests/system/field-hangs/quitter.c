#include <patina.h>

int main(void)
{
    if (patina_process_arg())
        patina_thread_sleep_until(PATINA_FOREVER);
    return (int)patina_process_restarts();
}
