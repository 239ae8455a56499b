#include "store.h"
#include "../task.h"
static void job(void)
{
    for (int i = 0; i < 12; i++)
        store_hold(800000);
} /* 9.6 ms */
int main(void) { return periodic(job, 2, PATINA_MS(100)); }
