#include "store.h"
#include "../timing.h"

static patina_mutex_t mutex;

int patina_init(void) { return patina_mutex_create(&mutex, 0); }

int store_spin(uint32_t nanoseconds, int holding)
{
    patina_mutex_lock(&mutex);
    spin(holding ? nanoseconds : 0);
    patina_mutex_unlock(&mutex);
    spin(holding ? 0 : nanoseconds);
    return 0;
}
