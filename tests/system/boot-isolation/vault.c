#include "vault.h"
#include "../check.h"

/* The gap puts the secret past the intruder's own data, should both be linked at one address. */
static volatile struct {
    char gap[128 * 1024];
    uint32_t secret;
} safe = {.secret = 0x5EC12E7};
static volatile int asked;

int vault_address(uint64_t *out)
{
    *out = (uintptr_t)&safe.secret;
    asked = 1;
    return 0;
}

int main(void)
{
    nap(PATINA_MS(5));
    CHECK(asked);
    EQUAL(safe.secret, 0x5EC12E7);
    return passed();
}
