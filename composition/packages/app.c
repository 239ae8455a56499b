#include <uart.h>
#include <uses/ones.h>
#include <uses/tens.h>

int main(void)
{
    uint8_t count = 0;
    for (int round = 0; round < 2; round++) {
        int one = ones_counter_next();
        count = (uint8_t)tens_counter_next();
        patina_io_print("ones: %s, tens: %d\n", one == -EPERM ? "refused" : "counted", count);
    }

    uint8_t heard = 0;
    uart_set_loopback(true);
    uart_write(&count, 1, PATINA_FOREVER);
    uart_read(&heard, 1, patina_time_current() + PATINA_MS(10));
    patina_io_print("the serial port gave back: %d\n", heard);
    return heard != count;
}
