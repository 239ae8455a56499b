#include "table.h"
#include <math.h>
#include <patina.h>
static float sines[20000];
int patina_init(void)
{
    for (int i = 0; i < 20000; i++)
        sines[i] = sinf(i * 0.001f);
    return 0;
}
int table_get(int index) { return sines[index % 20000] * 1000; }
