#include "../check.h"

int main(void)
{
    patina_endpoint_t numbers;
    OK(patina_channel_retrieve_recv(&numbers, "numbers"));
    for (unsigned expected = 0, number;; expected++) {
        int length = patina_channel_recv_until(&numbers, &number, sizeof number, in(PATINA_MS(50)));
        if (length == -EPIPE)
            return expected == 0;
        EQUAL(length, sizeof number);
        EQUAL(number, expected);
    }
}
