#include "../check.h"

int main(void)
{
    patina_endpoint_t requests, copied, made;
    unsigned answer;
    nap(PATINA_MS(1));
    OK(patina_channel_retrieve_send(&requests, "requests"));
    OK(patina_channel_retrieve_recv(&copied, "copied"));
    OK(patina_channel_retrieve_recv(&made, "made"));

    for (unsigned run = 0; run < 3; run++) {
        patina_time_t asked = patina_time_current();
        OK(patina_channel_send(&requests, &run, 4));
        EQUAL(patina_channel_recv_until(&copied, &answer, 4, PATINA_FOREVER), 4);
        EQUAL(answer, run);
        CHECK(run == 0 || patina_time_current() - asked >= PATINA_MS(1));
        /* This ends in the pause before the restart, if there is one. */
        EQUAL(patina_channel_recv_until(&copied, &answer, 4, in(PATINA_MS(1))),
              run < 2 ? -ETIMEDOUT : -EPIPE);
    }

    nap(PATINA_MS(5));
    for (unsigned run = 0; run < 3; run++) {
        EQUAL(patina_channel_recv(&made, &answer, 4), 4);
        EQUAL(answer, run);
    }
    EQUAL(patina_channel_recv(&made, &answer, 4), -EPIPE);
    EQUAL(patina_channel_send(&requests, &answer, 4), -EPIPE);
    return passed();
}
