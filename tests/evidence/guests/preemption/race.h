/* An operation, and a more urgent rival that sweep.c lets in at each of its instructions in turn. */
#ifndef RACE_H
#define RACE_H

#include "guest.h"

enum { BELOW_ACTOR = 5, ACTOR = 10, ABOVE_ACTOR = 15, RIVAL = 20 };

struct race {
    const char *name;
    void (*prepare)(void); /* on the actor's thread; may be null */
    void (*act)(void), (*rival)(void);
    void (*check)(void); /* once both have ended */
};

extern const struct race races[];
extern const size_t race_count;
extern patina_thread_t actor;
extern int actor_status;

void races_init(void);
/* Gives the status. A thread that does not end has lost a wake-up. */
int join(patina_thread_t thread);

#endif
