#include "vault.h"
#include <patina.h>

static volatile int attempts;

int patina_init(void) { return attempts; }

int vault_open(int code)
{
    attempts++;
    return code;
}

int vault_spin(int microseconds)
{
    patina_time_t end = patina_time_current() + PATINA_US(microseconds);
    while (patina_time_current() < end) {
    }
    return 0;
}

int vault_crash(void) { __builtin_trap(); }
