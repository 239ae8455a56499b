/* lib/blockpoint's mutex over components/sched/blockpoint.c, step for step. Any thread may run at any
 * step, which covers every assignment of priorities. A scheduler call is atomic, as it is there.
 *
 * MISHAPS adds a kill and a time-out. Each WITHOUT_ macro takes one guard out. */
#ifndef THREADS
#define THREADS 3
#endif
#ifndef ROUNDS
#define ROUNDS 1
#endif
#define FREE   255
#define NOBODY 255
#define SELF   (1 << _pid)

/* In the component. */
byte owner = FREE, marks, settled, seen_epoch;
/* In the scheduler. */
byte epoch, waiters, borrower = NOBODY, ended, news_epoch[THREADS];
bool news_more[THREADS];
/* Only in the model. */
byte holders;

/* Any waiter may be the most urgent. */
inline wake_one() {
    epoch++;
    if
    :: waiters & 1 -> woken = 0
    :: waiters & 2 -> woken = 1
    :: waiters & 4 -> woken = 2
    :: else -> woken = NOBODY
    fi;
    if
    :: woken != NOBODY ->
        waiters = waiters & ~(1 << woken);
        news_epoch[woken] = epoch;
#ifndef WITHOUT_MORE_WAITERS
        news_more[woken] = waiters != 0;
#endif
        borrower = (waiters -> woken : NOBODY)
    :: else
    fi
}

inline settle() {
    atomic { seen_epoch = news_epoch[_pid]; news_epoch[_pid] = 0 };
    atomic {
        if
#ifdef WITHOUT_OWN_MARK
        :: !news_more[_pid] -> settled = marks
#else
        :: !news_more[_pid] -> settled = mark
#endif
        :: else
        fi;
        mark = 0; news_more[_pid] = false
    }
}

inline attempt() {
    atomic {
        named = owner;
        if
        :: named == FREE -> owner = _pid; holders++; assert(holders < 2)
        :: else
        fi
    }
}

inline lock() {
    do
    :: attempt();
        if :: named == FREE -> break :: else fi;
        checkpoint = seen_epoch;
        atomic { marks++; mark = marks };
#ifndef WITHOUT_LAST_ATTEMPT
        attempt();
        if :: named == FREE -> break :: else fi;
#endif
        atomic { /* sched_block() */
            if
#ifndef WITHOUT_EPOCH
            :: checkpoint != epoch -> news_epoch[_pid] = epoch; news_more[_pid] = true
#endif
            :: else ->
                if
                :: ended & (1 << named) -> is_dead = true; borrower = (waiters -> _pid : NOBODY)
                :: else -> waiters = waiters | SELF; borrower = named
                fi
            fi;
            checkpoint = 0
        };
        atomic {
            if
            :: !(waiters & SELF)
#ifdef MISHAPS
            :: _pid == 1 && (waiters & SELF) -> /* a time-out */
                waiters = waiters & ~SELF; borrower = (waiters -> borrower : NOBODY); goto give_up
#endif
            fi
        };
        if
        :: is_dead ->
            atomic {
                is_dead = false;
                if
#ifdef WITHOUT_COMPARE
                :: true ->
#else
                :: owner == named ->
#endif
                    owner = _pid; holders++; assert(holders < 2); break
                :: else
                fi
            }
        :: else -> settle()
        fi
    od
}

inline unlock() {
    atomic { holders--; owner = FREE };
    /* The compiler may read the two words in either order. */
    if
    :: mark = marks; atomic { is_marked = mark != settled; mark = 0 }
    :: mark = settled; atomic { is_marked = mark != marks; mark = 0 }
    fi;
    if
    :: is_marked ->
        atomic { is_marked = false; mark = marks };
        atomic { wake_one(); news_epoch[_pid] = (woken == NOBODY -> epoch : 0) };
        if :: woken == NOBODY -> settle() :: else -> mark = 0 fi;
        woken = 0
    :: else
    fi
}

active [THREADS] proctype thread() provided (!(ended & SELF)) {
    byte round, named, checkpoint, mark, woken;
    bool is_dead, is_marked;
    do
    :: round < ROUNDS -> lock(); unlock(); round++
    :: else -> break
    od;
give_up:
    skip /* It lives on, so no waiter is saved by its end. */
}

#ifdef MISHAPS
/* Kills thread 0 at any step, or never. */
active proctype killer() {
    if
    :: atomic {
        ended = 1; waiters = waiters & ~1; borrower = (waiters -> borrower : NOBODY);
        holders = holders - (owner == 0)
    }
    :: skip
    fi
}
#endif

/* Passes on what is lent to a thread that has ended, and judges the state in which nothing can run. */
active proctype scheduler() {
    byte woken;
    do
#ifndef WITHOUT_PASSING_ON
    :: atomic { borrower != NOBODY && (ended & (1 << borrower)) -> wake_one(); woken = 0 }
#endif
    :: timeout -> break
    od;
    bool no_lost_wake_up = waiters == 0;
    assert(no_lost_wake_up)
}
