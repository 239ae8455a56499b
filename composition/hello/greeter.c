/* It has no main(), so it runs only on its callers' threads. */
#include "greeter.h"
#include <stdatomic.h>
#include <stdio.h>

static atomic_int greetings;

int greeter_greet(const char *name, char *greeting, size_t capacity)
{
    if ((size_t)snprintf(greeting, capacity, "Hello, %s!", name) >= capacity)
        return -EMSGSIZE;
    return ++greetings;
}
