/* Tells rest from walking. Has a bug: it takes for granted that there is gravity. */
#include "node.h"
#include <assert.h>
#include <stdlib.h>

enum { GRAVITY = 1000, WINDOW = 10, WALKING_ABOVE = 200 };

static void classify(const struct sample *sample)
{
    static int unrest, count;
    static const char *activity;
    int force = abs(sample->x) + abs(sample->y) + abs(sample->z);
    assert(force > 0);
    unrest += abs(force - GRAVITY);
    if (++count < WINDOW)
        return;

    const char *seen = unrest / WINDOW > WALKING_ABOVE ? "walking" : "resting";
    if (seen != activity)
        patina_io_print("%s at sample %u\n", seen, sample->number);
    activity = seen;
    unrest = count = 0;
}

int main(void)
{
    patina_endpoint_t samples;
    if (patina_channel_retrieve_recv(&samples, "samples"))
        return 1;
    patina_io_print("listening (restarts: %u)\n", patina_process_restarts());

    struct sample sample;
    while (patina_channel_recv_until(&samples, &sample, sizeof sample, PATINA_FOREVER) == sizeof sample)
        classify(&sample);
    return 0;
}
