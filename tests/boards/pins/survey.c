#include <gpio.h>
#include <stdio.h>

int main(void)
{
    printf("may");
    for (unsigned pin = 0; pin < 130; pin++) {
        bool reads = gpio_read(pin) >= 0, waits = gpio_wait_until(pin, GPIO_RISING, 0) == -ETIMEDOUT;
        bool writes = gpio_write(pin, true) == 0;
        if (reads != waits)
            return 1;
        if (reads || writes)
            printf(" %s%s%u", reads ? "r" : "", writes ? "w" : "", pin);
    }
    puts("");
    return 0;
}
