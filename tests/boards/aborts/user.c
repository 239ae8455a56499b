/* More urgent than the lamp's keeper, so that only the kernel can stop the lamp in time. */
#include "lamp.h"
#include "landmark.h"
#include <errno.h>
#include <stdio.h>

int main(void)
{
    int results[3];
    results[0] = lamp_switch();
    LANDMARK(returned);
    results[1] = lamp_switch();
    results[2] = lamp_switch();
    for (int i = 0; i < 3; i++)
        results[i] == -ECONNRESET ? puts("reset") : printf("run %d\n", results[i]);
    return 0;
}
