#include "barrier.h"

int barrier_create(struct barrier *barrier, unsigned parties)
{
    *barrier = (struct barrier){.parties = parties};
    return patina_blockpoint_create(&barrier->blockpoint);
}

int barrier_wait(struct barrier *barrier)
{
    unsigned round = barrier->round;
    if (++barrier->arrived == barrier->parties) {
        /* The state changes first, and the wake-up follows. */
        barrier->arrived = 0;
        barrier->round++;
        int error = patina_blockpoint_wake_all(&barrier->blockpoint);
        return error ? error : 1;
    }

    /* If the last party arrives between the test and the wait, the wait returns at once. */
    patina_checkpoint_t checkpoint = {0};
    while (barrier->round == round) {
        int error = patina_blockpoint_wait_until(&barrier->blockpoint, &checkpoint, PATINA_FOREVER);
        if (error)
            return error;
    }
    return 0;
}
