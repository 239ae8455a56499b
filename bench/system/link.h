/* One component's ends of a pair of channels. */
#ifndef BENCH_LINK_H
#define BENCH_LINK_H

#include "common.h"
#include "peer.h"

#ifndef LONGEST_MESSAGE
#define LONGEST_MESSAGE 1024
#endif

struct link {
    patina_endpoint_t out, in;
    patina_event_t handler;
    uint32_t message[LONGEST_MESSAGE / sizeof(uint32_t)];
};

static inline const char *channel_to_peer(struct route route)
{
    return route.copies ? "copy_out" : "shared_out";
}
static inline const char *channel_to_runner(struct route route)
{
    return route.copies ? "copy_in" : "shared_in";
}

static inline void link_open(struct link *link, const char *out, const char *in, bool by_event)
{
    MUST(patina_channel_retrieve_send(&link->out, out));
    MUST(patina_channel_retrieve_recv(&link->in, in));
    MUST(patina_event_create(&link->handler));
    if (by_event)
        MUST(patina_event_add(link->handler, link->in.source, 0));
}

static inline void link_close(struct link *link)
{
    MUST(patina_channel_close(&link->out));
    MUST(patina_channel_close(&link->in));
    MUST(patina_event_delete(link->handler));
}

/* Inlined with `by_event` as a constant, so that no sample pays for the choice. */
static inline __attribute__((always_inline)) int link_receive(struct link *link, bool by_event,
                                                              patina_time_t deadline)
{
    if (!by_event)
        return patina_channel_recv_until(&link->in, link->message, sizeof link->message, deadline);
    patina_notice_t notice;
    wait_for_event(link->handler, &notice, deadline);
    return patina_channel_recv(&link->in, link->message, sizeof link->message);
}

#endif
