#include "lawless.h"

int lawless_spin(void)
{
    for (;;)
        __asm__ volatile("");
}
