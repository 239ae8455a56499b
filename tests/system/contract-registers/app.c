#include "../check.h"
#include "probe.h"
#include "server.h"

static int call_two(void) { return inspect_two(1, 2); }
static int call_five(void) { return inspect_five(1, 2, 3, 4, 5); }

static void check_call(int (*function)(void), int expected)
{
    struct registers after = {0};
    __builtin_arm_set_fpscr(ROUNDING_MODE);
    EQUAL(call_with_secret(function, CLIENT_SECRET, &after), expected);
    EQUAL(count_of(&after, SERVER_SECRET), 0);
    EQUAL(after.fpscr & ROUNDING_MODE, ROUNDING_MODE);
    for (int saved = 4; saved <= 11; saved++)
        EQUAL(after.core[saved], CLIENT_SECRET);
    for (int saved = 16; saved < 32; saved++)
        EQUAL(after.floating[saved], CLIENT_SECRET);
}

int main(void)
{
    for (int round = 0; round < 2; round++) {
        check_call(inspect, 0);
        check_call(call_two, 0);
        check_call(call_five, 0);
    }
    check_call(inspect_and_fault, -ECONNRESET);
    return passed();
}
