#include "store.h"
#include "../task.h"

static patina_mutex_t mutex;

int patina_init(void) { return patina_mutex_create(&mutex, 0); }

int store_hold(unsigned nanoseconds)
{
    must(patina_mutex_lock(&mutex));
    spin(nanoseconds);
    return patina_mutex_unlock(&mutex);
}
