/* Many threads and timers, which wake and fire all the time. */
#ifndef BENCH_CROWD_H
#define BENCH_CROWD_H

#include "rows.h"

/* A round has a turn for H, one for a sleeper and one for a timer, so that none waits for another's own
 * work. A turn is no multiple of a loop's length, so that wake-ups meet every instruction of a loop. */
#define TURN  ((patina_time_t)150010 * SLOWNESS)
#define ROUND (IN_A_CROWD ? 3 * TURN : TURN)

/* The tag of H's timer in timer_handler(). Each other tag is one of the crowd's timers. */
enum { OWN_TIMER };

/* The start of a round, and so H's turn, which leaves time to prepare for it. */
static inline patina_time_t coming_round(void)
{
    return ((patina_time_current() + PATINA_MS(SLOWNESS)) / ROUND + 1) * ROUND;
}

/* The handler of the `timer` row, which the crowd's timers share. */
patina_event_t timer_handler(void);

void crowd_gather(void);
/* A thread of the crowd takes its timers' notices, except while H does. */
void crowd_leave_timers(void);
void crowd_take_timers(void);
void crowd_note_timer(patina_notice_t notice, patina_time_t now);

/* How late the crowd's own wake-ups are. */
row_function time_sleepers, time_crowd_timers;

#endif
