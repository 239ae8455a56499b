/* Faults if an abort that passes over it changes anything. */
#include "echo.h"
#include <assert.h>

int main(void)
{
    for (int n = 0;; n = (n + 1) % 1000) {
        int sum = echo_sum(n, 2 * n, 3 * n, 4 * n, 5 * n, 6);
        assert(sum == 15 * n + 6);
    }
}
