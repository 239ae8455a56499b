#include "large.h"

int reverse(const uint8_t *from, uint8_t *to, int n)
{
    for (int i = 0; i < n; i++)
        to[i] = from[n - 1 - i];
    return n;
}
