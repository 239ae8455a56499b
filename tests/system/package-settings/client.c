#include "../check.h"
#include <mirror.h>

int main(void)
{
    OK(mirror_check(IS_RICH));
    return passed();
}
