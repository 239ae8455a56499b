/* Counts the interrupts from a line that stays high, and from a pulse that comes while it is masked. */
#include "line.h"

static int count_interrupts(void)
{
    int count = 0;
    while (count < 5 && await_interrupt() == 0)
        count++;
    return count;
}

int main(void)
{
    OK(patina_device_open(&uart, "uart1"));
    set_line(true);
    int held = count_interrupts();
    set_line(false);
    set_line(true);
    CHECK(await_interrupt() == 0); /* which leaves it masked */
    set_line(false);
    set_line(true);
    set_line(false);
    patina_io_print("held %d, pulse %d\n", held, count_interrupts());
    return 0;
}
