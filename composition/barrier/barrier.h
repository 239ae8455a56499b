#include <patina/blockpoint.h>
#include <stdatomic.h>

struct barrier {
    patina_blockpoint_t blockpoint;
    unsigned parties;
    atomic_uint arrived, round;
};

int barrier_create(struct barrier *barrier, unsigned parties);
/* Waits until all parties have arrived. Returns 1 to the last and 0 to the others, or an error. */
int barrier_wait(struct barrier *barrier);
