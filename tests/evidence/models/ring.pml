/* lib/ringbuf with the waiting of lib/patina/transfer.c, step for step. Every message arrives, in
 * order, and neither end waits for good. The sender closes after its last message.
 * Each WITHOUT_ macro takes one guard out. */
#ifndef DEPTH
#define DEPTH 2
#endif
#ifndef MESSAGES
#define MESSAGES 5
#endif
#define SENDER   0
#define RECEIVER 1
#define OWN      _pid
#define PEER     (1 - _pid)
#define DISTANCE(from, to) ((to + 2 * DEPTH - from) % (2 * DEPTH))

/* Shared by the ends. */
byte position[2], slots[DEPTH];
bool listening[2], closed;
/* In the scheduler. */
byte epoch[2];
bool waits[2];

inline count_messages() {
    count = (OWN == SENDER -> DISTANCE(position[PEER], position[OWN]) : DISTANCE(position[OWN], position[PEER]))
}

inline fire_peer() { atomic { epoch[PEER]++; waits[PEER] = false } }

inline advance() {
#ifdef WITHOUT_PUBLISHING_FIRST
    tells = listening[PEER];
#endif
    position[OWN] = (position[OWN] + 1) % (2 * DEPTH);
#ifndef WITHOUT_PUBLISHING_FIRST
    tells = listening[PEER];
#endif
    if
    :: tells ->
        count_messages();
        if :: count == (OWN == SENDER -> 1 : DEPTH - 1) -> fire_peer() :: else fi
    :: else
    fi;
    listening[OWN] = false
}

inline listen() {
#ifndef WITHOUT_LISTENING_FIRST
    listening[OWN] = true
#else
    skip
#endif
}

inline await_peer() {
#ifdef WITHOUT_LISTENING_FIRST
    listening[OWN] = true;
#endif
    atomic {
#ifdef WITHOUT_EPOCH
        waits[OWN] = true
#else
        waits[OWN] = seen_epoch == epoch[OWN]
#endif
    };
    atomic { !waits[OWN] -> seen_epoch = epoch[OWN] }
}

active proctype sender() {
    byte sent, count, seen_epoch;
    bool tells;
    do
    :: sent < MESSAGES ->
        listen();
        count_messages();
        if
        :: count < DEPTH -> sent++; slots[position[OWN] % DEPTH] = sent; advance()
        :: else -> await_peer()
        fi
    :: else -> break
    od;
    /* A close wakes the receiver, and so would hide a lost wake-up: it need not come. */
    if
    :: closed = true; fire_peer()
    :: skip
    fi
}

byte received;

active proctype receiver() {
    byte count, seen_epoch;
    bool tells, was_closed;
    do
    :: listen();
#ifdef WITHOUT_READING_CLOSED_FIRST
        count_messages(); was_closed = closed;
#else
        was_closed = closed; count_messages();
#endif
        if
        :: count > 0 -> received++; assert(slots[position[OWN] % DEPTH] == received); advance()
        :: count == 0 && was_closed -> assert(received == MESSAGES); break
        :: else -> await_peer()
        fi
    od
}

/* Judges the state in which nothing can run. */
active proctype judge() {
    timeout;
    bool no_lost_wake_up = received == MESSAGES && !waits[SENDER] && !(closed && waits[RECEIVER]);
    assert(no_lost_wake_up)
}
