#include "../check.h"
#include "bus.h"

int main(void)
{
    OK(bus_acquire());
    spin_until(PATINA_FOREVER);
    return 0;
}
