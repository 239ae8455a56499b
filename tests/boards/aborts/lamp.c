/* A driver with no thread of its own. */
#include "lamp.h"
#include "landmark.h"
#include <patina.h>

int patina_init(void) { return patina_device_open(&(patina_device_t){0}, "ttc1"); }

int lamp_switch(void)
{
    LANDMARK(written);
    return patina_process_restarts();
}
