#include "store.h"
#include "probe.h"

static patina_mutex_t mutex;

int patina_init(void) { return patina_mutex_create(&mutex, 0); }

int store_hold(uint32_t nanoseconds)
{
    patina_mutex_lock(&mutex);
    spin(nanoseconds);
    return patina_mutex_unlock(&mutex);
}

int store_paint(void)
{
    paint_stack();
    return 0;
}

int store_mark(void) { return high_water_mark(); }
