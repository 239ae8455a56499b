/* Messages from the peer. A sender that the receiver cannot preempt answers a request. */
#include "link.h"
#include "rows.h"

enum { DEPTH = 4 };

static struct link link;

static inline __attribute__((always_inline)) void receive_all(patina_series_t *series, const struct row *row,
                                                              bool asks, bool by_event)
{
    for (bool more = true; more;) {
        if (asks)
            let_load_run();
        patina_time_t deadline = next_deadline();
        if (asks)
            patina_channel_send(&link.out, link.message, row->route.bytes);
        int length = link_receive(&link, by_event, deadline);
        more = stop_sample(series);
        MUST((uint32_t)MUST(length) == row->route.bytes ? 0 : -EMSGSIZE);
    }
}

void time_channel(patina_series_t *series, const struct row *row)
{
    struct route route = row->route;
    bool asks = row->sender >= row->receiver;
    patina_channel_t out, in;
    MUST(patina_channel_create(&out, channel_to_peer(route), route.bytes, DEPTH));
    MUST(patina_channel_create(&in, channel_to_runner(route), route.bytes, DEPTH));
    link_open(&link, channel_to_peer(route), channel_to_runner(route), route.by_event);
    MUST(peer_begin_sending(row->sender, route, asks));

    if (route.by_event)
        receive_all(series, row, asks, true);
    else
        receive_all(series, row, asks, false);

    MUST(peer_end());
    link_close(&link);
    MUST(patina_channel_destroy(out));
    MUST(patina_channel_destroy(in));
}
