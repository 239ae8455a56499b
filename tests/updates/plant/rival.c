/* Begins an update, and never finishes it. */
#include "check.h"

int main(void)
{
    OK(patina_update_begin("store", 1000));
    OK(patina_update_write("half", 4));
    EQUAL(patina_update_begin("job", 1000), -EPERM);
    return patina_thread_sleep_until(PATINA_FOREVER);
}
