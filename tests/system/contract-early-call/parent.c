#include "check.h"

int patina_init(void)
{
    EQUAL(reap(launch("child", 0)), 1);
    return 0;
}

int main(void)
{
    EQUAL(reap(launch("child", 0)), 1);
    return passed();
}
