#include <patina.h>

int main(void)
{
    for (;;)
        patina_watchdog_feed();
}
