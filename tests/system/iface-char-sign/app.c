#include "../check.h"
#include "keys.h"
int main(void)
{
    EQUAL(keys_next('\xC8'), 0xC9);
    return passed();
}
