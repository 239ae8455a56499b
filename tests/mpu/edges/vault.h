#include <stdint.h>

int vault_keep(const uint64_t *value);
