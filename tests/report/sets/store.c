#include "store.h"
#include "episodes.h"

static patina_mutex_t mutexes[MUTEXES];

int patina_init(void)
{
    for (int i = 0; i < MUTEXES; i++)
        must(patina_mutex_create(&mutexes[i], 0));
    return 0;
}

int store_hold(uint32_t mutex, uint32_t nanoseconds)
{
    must(patina_mutex_lock(&mutexes[mutex]));
    spin(nanoseconds);
    return patina_mutex_unlock(&mutexes[mutex]);
}
