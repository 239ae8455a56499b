/* Logs between its reads until it gets a 'q', although the host has stopped reading. */
#include <patina.h>
#include <stdio.h>

int main(void)
{
    unsigned count = 0;
    for (char key = 0; key != 'q'; patina_io_read(&key, 1, patina_time_current() + PATINA_MS(5))) {
        for (int burst = 0; burst < 3; burst++)
            patina_log(PATINA_LOG_INFO, "line %u", count++);
    }
    printf("done\n");
    return 0;
}
