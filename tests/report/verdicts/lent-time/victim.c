#include "store.h"
#include "../task.h"
static void job(void)
{
    for (int i = 0; i < 98; i++) {
        spin(45000);
        store_hold(5000);
    }
} /* 4.93 ms */
int main(void) { return periodic(job, 2, PATINA_MS(100)); }
