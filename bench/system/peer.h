/* The peer runs one thread at a time, which starts the samples of the shared series. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include <stdbool.h>
#include <stdint.h>

/* How a channel row's messages travel. */
struct route {
    uint32_t bytes;
    bool copies;   /* transport = "copy" */
    bool by_event; /* an event wait and a plain receive, in place of a blocking receive */
};

int peer_nothing(void);
int peer_begin_yielding(unsigned priority);
int peer_begin_spinning(unsigned priority);
/* With `when_asked`, each message is the answer to one of the runner's. */
int peer_begin_sending(unsigned priority, struct route route, bool when_asked);
int peer_end(void);

#endif
