#include "../check.h"
#include "nested_jumps.h"
#include "parts.h"
#include <fenv.h>
#include <math.h>

static volatile float one = 1, three = 3;

static int round_down(void *unused)
{
    OK(fesetround(FE_DOWNWARD));
    OK(feraiseexcept(FE_OVERFLOW));
    return one / three != 0x1.555554p-2f;
}

/* Through pointers, so that the compiler does not work them out itself. */
static double (*volatile fused)(double, double, double) = fma;
static float (*volatile fused_floats)(float, float, float) = fmaf;

static void check_one_rounding(void)
{
    CHECK(fused(1 + 0x1p-52, 1 + 0x1p-52, -1 - 0x1p-51) == 0x1p-104);
    CHECK(fused(0x1p1023, -2, 0x1p1023) == -0x1p1023);
    CHECK(fused(0x1p-1074, 0.5, 0x1p-1074) == 0x1p-1073);
    CHECK(fused(3, 1 + 0x1p-52, -0x1p-900) == 3 + 0x1p-51); /* just short of a tie */
    CHECK(fused(0x1p1023, 2, -INFINITY) == -INFINITY && signbit(fused(0x1p-1074, -0.25, 0)));
    CHECK(fused_floats(1 + 0x1p-23f, 1 + 0x1p-23f, -1 - 0x1p-22f) == 0x1p-46f);
    CHECK(fused_floats(3, 1 + 0x1p-23f, -0x1p-100f) == 3 + 0x1p-22f);
}

void check_floats(void)
{
    check_one_rounding();
    EQUAL(registers_lost_by_jumps(20), 0);

    OK(fesetround(FE_UPWARD));
    OK(feclearexcept(FE_ALL_EXCEPT));
    OK(join(start(round_down, NULL, 20)));
    CHECK(fegetround() == FE_UPWARD && !fetestexcept(FE_OVERFLOW) && one / three == 0x1.555556p-2f);
    CHECK(fused_floats(1, 1, 0x1p-100f) == 1 + 0x1p-23f);
    OK(fesetround(FE_TONEAREST));
}
