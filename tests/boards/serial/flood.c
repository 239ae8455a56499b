/* Writes numbered lines faster than the other end takes them. */
#include "../../system/check.h"
#include <stdio.h>
#include <uart.h>

int main(void)
{
    unsigned waits = 0;
    for (unsigned number = 0; number < 200; number++) {
        char line[101];
        snprintf(line, sizeof line, "%099u\n", number);
        if (uart_write(line, 100, 0) == -ETIMEDOUT) {
            waits++;
            EQUAL(uart_write(line, 100, PATINA_FOREVER), 100);
        }
    }
    OK(uart_drain(PATINA_FOREVER));
    CHECK(waits > 0);
    return passed();
}
