#include "vault.h"

static volatile uint64_t kept;

int vault_keep(const uint64_t *value)
{
    kept = *value;
    return 0;
}
