#include "../check.h"
#include <uses/left.h>
#include <uses/odd.h>
#include <uses/right.h>
#include <uses/the-filter.h>

int main(void)
{
    EQUAL(left_store_mark(), 1);
    EQUAL(right_store_mark(), 2);
    EQUAL(the_filter_store_mark(), 102);
    EQUAL(odd_store_mark(3), (1LL << 40) + 3);
    EQUAL(left_store_sum((struct pair){3, 4}), 7);
    EQUAL(the_filter_store_sum((struct pair){3, 4}), 114);

    char name[2] = {0};
    EQUAL(the_filter_store_name(name, 1), 100 + 'c');
    EQUAL(left_store_name(name + 1, 1), 'b');
    OK(memcmp(name, "cb", 2));
    EQUAL(odd_one() + odd_odd_one(), 2);
    return passed();
}
