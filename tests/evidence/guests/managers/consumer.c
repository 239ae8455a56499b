#include "timeline.h"

int main(void)
{
    patina_endpoint_t end;
    uint32_t count = 0;
    OK(patina_channel_retrieve_recv(&end, "stream"));
    for (uint32_t number; count < 4 * STEPS; count++) {
        EXPECT(patina_channel_recv_until(&end, &number, sizeof number, AFTER_ALL), sizeof number);
        CHECK(number == count);
    }
    patina_io_print("%u messages\n", (unsigned)count);
    return 0;
}
