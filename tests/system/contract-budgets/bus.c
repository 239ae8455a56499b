#include "bus.h"
#include <patina.h>

static patina_mutex_t bus;

int patina_init(void) { return patina_mutex_create(&bus, 0); }
int bus_acquire(void) { return patina_mutex_lock(&bus); }
