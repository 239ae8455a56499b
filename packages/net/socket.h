/* The sockets. Each client has places of its own, each with its buffers: one for each socket that it may
 * hold, and one for each connection that may wait to be accepted. */
#ifndef NET_SOCKET_H
#define NET_SOCKET_H

#include "buffer.h"
#include "stack.h"
#include <lwip/tcp.h>
#include <lwip/udp.h>

/* Senders that a datagram socket remembers, and so may answer. */
#define ASKERS 8

enum holder {
    HELD_BY_NOBODY,
    HELD_BY_CLIENT,
    HELD_BY_LISTENER, /* until it is accepted */
    HELD_BY_PEER,     /* closed, until the peer has what was sent */
};

enum phase { UNCONNECTED, LISTENING, CONNECTING, CONNECTED, DISCONNECTED };

struct socket {
    uint64_t id; /* 0 once it is closed. Also the order of those that wait to be accepted. */
    int64_t options[NET_SETTABLE_OPTIONS];
    patina_time_t lingers_until;
    struct client *client;
    enum holder holder;
    enum phase phase;
    bool is_stream, has_picked_port;
    struct tcp_pcb *tcp; /* NULL before its first use, and once lwIP has freed it */
    struct udp_pcb *udp;
    struct net_endpoint local, peer;

    int error; /* negative, until a call has reported it */
    bool has_peer_ended, has_ended_reading, has_ended_writing;
    bool is_connect_unanswered; /* A connect() has begun, and none has returned its outcome. */
    struct buffer received;

    struct socket *listener;
    unsigned backlog;
    struct net_endpoint askers[ASKERS]; /* the latest first */
    uint32_t sent_bytes;
    uint16_t segment_size;

    bool has_bell, waits_for_room;
    patina_channel_t bell_channel;
    patina_endpoint_t bell;

    /* These outlast a socket. A stream receives in one half, and sends from the other. */
    patina_blockpoint_t changed;
    uint8_t storage[2][OPTION_BUFFER];
};

struct client {
    unsigned index, most_held, most_waiting;
    struct socket *sockets, *sockets_end;
    patina_blockpoint_t changed; /* with any of its sockets */
};

#define EACH(it, client) for (struct socket * (it) = (client)->sockets; (it) != (client)->sockets_end; (it)++)

int sockets_start(void);
struct client *client_of(patina_component_t id);
unsigned client_count(const struct client *client, enum holder holder);

/* A place that a new socket can take, or NULL. */
struct socket *socket_find_place(const struct client *client);
void socket_take_place(struct socket *socket, enum holder holder, bool is_stream);
int socket_look_up(const struct client *client, uint64_t id, struct socket **socket);
/* The client has closed it. */
void socket_let_go(struct socket *socket, enum holder next);

/* NET_READABLE and the like. */
unsigned socket_events(const struct socket *socket);
/* Wakes whoever waits for it, and rings its bell. */
void socket_changed(struct socket *socket);
void socket_ring_if_ready(struct socket *socket);
/* Waits for any of `events`, or for a failure or an end. -EAGAIN if the flags or the time-out forbid that. */
int socket_await(struct socket *socket, unsigned events, unsigned flags);
/* Gives it once, unless the flags ask to keep it. */
int socket_take_error(struct socket *socket, unsigned flags);
void socket_apply_options(struct socket *socket);

#endif
