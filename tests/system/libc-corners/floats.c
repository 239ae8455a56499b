#include "../check.h"
#include "nested_jumps.h"
#include "parts.h"
#include <fenv.h>

static volatile float one = 1, three = 3;

static int round_down(void *unused)
{
    OK(fesetround(FE_DOWNWARD));
    OK(feraiseexcept(FE_OVERFLOW));
    return one / three != 0x1.555554p-2f;
}

void check_floats(void)
{
    EQUAL(registers_lost_by_jumps(20), 0);

    OK(fesetround(FE_UPWARD));
    OK(feclearexcept(FE_ALL_EXCEPT));
    OK(join(start(round_down, NULL, 20)));
    CHECK(fegetround() == FE_UPWARD && !fetestexcept(FE_OVERFLOW) && one / three == 0x1.555556p-2f);
    OK(fesetround(FE_TONEAREST));
}
