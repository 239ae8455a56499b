/* A driver that writes, and then waits for something that never comes. */
#include "lamp.h"
#include "landmark.h"
#include <patina.h>

int main(void)
{
    patina_device_t timer;
    if (patina_process_restarts() == ROUNDS || patina_device_open(&timer, "ttc0") != 0)
        return patina_process_restarts() != ROUNDS;
    lamp_switch(); /* Another driver runs in between, and is not to blame. */
    LANDMARK(written);
    return patina_device_wait_until(&timer, PATINA_FOREVER);
}
