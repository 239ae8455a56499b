#include "../check.h"

int main(void)
{
    spin_until(PATINA_MS(20));
    __builtin_trap();
}
