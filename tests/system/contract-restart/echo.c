/* Answers one request on two channels in each run, and then faults. */
#include "../check.h"

int main(void)
{
    patina_endpoint_t requests, copied, made;
    unsigned run = patina_process_restarts(), request;
    EQUAL(patina_channel_create(&(patina_channel_t){0}, "made", 4, 4), run == 0 ? 0 : -EEXIST);
    OK(patina_channel_retrieve_recv(&requests, "requests"));
    OK(patina_channel_retrieve_send(&copied, "copied"));
    OK(patina_channel_retrieve_send(&made, "made"));
    EQUAL(patina_channel_recv_until(&requests, &request, 4, PATINA_FOREVER), 4);
    EQUAL(request, run);
    OK(patina_channel_send(&made, &request, 4));
    OK(patina_channel_send(&copied, &request, 4));
    __builtin_trap();
}
