/* Has a bug: it never reuses a buffer, and the entry after the last one is null. */
#include "flight.h"

#define BUFFERS 23

static struct telemetry buffers[BUFFERS];
static struct telemetry *volatile outbox[BUFFERS + 1];

static void transmit(const struct telemetry *report)
{
    static unsigned next;
    *outbox[next++] = *report;
}

int main(void)
{
    patina_endpoint_t telemetry;
    if (patina_channel_retrieve_recv(&telemetry, "telemetry") < 0)
        return 1;
    for (unsigned i = 0; i < BUFFERS; i++)
        outbox[i] = &buffers[i];
    patina_io_print("on the air (restarts: %u)\n", patina_process_restarts());

    struct telemetry report;
    while (patina_channel_recv_until(&telemetry, &report, sizeof report, PATINA_FOREVER) == sizeof report)
        transmit(&report);
    return 0;
}
