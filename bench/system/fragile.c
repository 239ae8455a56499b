#include "fragile.h"
#include "variant.h"

int fragile_crash(void) { __builtin_trap(); }

int fragile_nothing(void)
{
    use_fpu();
    return 0;
}
