/* Where the CPU has no fused multiply-add, picolibc 1.8 computes x * y + z, which rounds twice. These keep
 * the product whole, in integers, and leave the one rounding to an addition in the thread's own mode. */
#include <float.h>
#include <libc/libc.h>
#include <math.h>
#include <stdbool.h>

/* The value is (high * 2^64 + low) * 2^exponent. */
struct wide {
    uint64_t high, low;
    int exponent;
    bool is_negative;
};

static uint64_t significand_of(double x, int *exponent)
{
    uint64_t digits = (uint64_t)(frexp(fabs(x), exponent) * 0x1p53);
    *exponent -= DBL_MANT_DIG;
    return digits;
}

/* Its top bit is 124 or 125. That leaves room for a carry, and 20 zeros at the bottom. */
static struct wide product_of(double x, double y)
{
    int x_exponent, y_exponent;
    uint64_t a = significand_of(x, &x_exponent) << 10, b = significand_of(y, &y_exponent) << 10;
    uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b, a_high = a >> 32, b_high = b >> 32;
    uint64_t middle = a_high * b_low + a_low * b_high + (a_low * b_low >> 32);
    return (struct wide){a_high * b_high + (middle >> 32), a * b, x_exponent + y_exponent - 20,
                         (x < 0) != (y < 0)};
}

/* The lowest bit then says whether anything was lost, which is all that rounding needs to know of it. */
static void raise_exponent(struct wide *number, int exponent)
{
    int shift = exponent - number->exponent;
    number->exponent = exponent;
    for (int left = shift < 128 ? shift : 128, step; left > 0; left -= step) {
        step = left < 32 ? left : 32;
        bool loses = number->low << (64 - step) != 0;
        number->low = number->high << (64 - step) | number->low >> step | loses;
        number->high >>= step;
    }
}

static struct wide sum_of(struct wide a, struct wide b)
{
    int exponent = a.exponent > b.exponent ? a.exponent : b.exponent;
    raise_exponent(&a, exponent);
    raise_exponent(&b, exponent);
    bool is_a_larger = a.high != b.high ? a.high > b.high : a.low > b.low;
    struct wide sum = is_a_larger ? a : b, other = is_a_larger ? b : a;
    if (a.is_negative == b.is_negative) {
        sum.low += other.low;
        sum.high += other.high + (sum.low < other.low);
    } else {
        sum.high -= other.high + (sum.low < other.low);
        sum.low -= other.low;
    }
    return sum;
}

/* To a format with so many digits, whose least normal number is 2^(least_exponent - 1). */
static double rounded(struct wide number, int digits, int least_exponent)
{
    int length = number.high ? 128 - __builtin_clzll(number.high) : 64 - __builtin_clzll(number.low);
    int top = number.exponent + length;
    int unit = (top > least_exponent ? top : least_exponent) - digits;
    if (number.exponent > unit - 2)
        number.low <<= number.exponent - (unit - 2);
    raise_exponent(&number, unit - 2);

    /* From 2^52 on, a double has no room for a fraction. */
    uint64_t units = number.low >> 2;
    double sign = number.is_negative ? -1 : 1, bias = units >> 52 ? 0 : sign * 0x1p52;
    volatile double whole = sign * (double)units + bias;
    whole += sign * (double)(unsigned)(number.low & 3) / 4;
    return scalbn(copysign(whole - bias, sign), unit);
}

static double fused(double x, double y, double z, int digits, int least_exponent)
{
    if (!isfinite(x) || !isfinite(y) || x == 0 || y == 0)
        return x * y + z;
    if (!isfinite(z))
        return z + z;
    struct wide sum = product_of(x, y);
    if (z != 0)
        sum = sum_of(sum, product_of(z, 1));
    return sum.high || sum.low ? rounded(sum, digits, least_exponent) : x * y + z;
}

WEAK double fma(double x, double y, double z) { return fused(x, y, z, DBL_MANT_DIG, DBL_MIN_EXP); }

WEAK long double fmal(long double x, long double y, long double z)
{
    return fused((double)x, (double)y, (double)z, DBL_MANT_DIG, DBL_MIN_EXP);
}

#ifndef __ARM_FEATURE_FMA
WEAK float fmaf(float x, float y, float z) { return (float)fused(x, y, z, FLT_MANT_DIG, FLT_MIN_EXP); }
#endif
