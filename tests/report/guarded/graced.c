#include "graced.h"

int graced_spin(void)
{
    for (;;)
        __asm__ volatile("");
}
