/* Its keeper does most of the work: the fault's report, the restart, and this patina_init(). */
#include "neighbour.h"

int patina_init(void)
{
    spin(KNACK * 5000);
    return 0;
}

int main(void)
{
    await_episode();
    __builtin_trap();
}
