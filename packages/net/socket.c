#include "socket.h"
#include <lwip/priv/tcp_priv.h>

/* A stream is writable once this much fits, so that a writer is not woken for a few bytes. */
#define WORTH_WRITING (OPTION_BUFFER / 4)

static struct socket sockets[SOCKETS + !SOCKETS];
/* The last is for anyone else, and has no places. */
static struct client clients[PACKAGE_CLIENT_COUNT + 1];
/* Ids begin at the time of the start, and are given out more slowly than that clock counts. So those below
 * the first are from an earlier run. */
static uint64_t first_id, last_id;

int sockets_start(void)
{
    int error = 0;
    struct socket *next = sockets;
    first_id = last_id = patina_time_current() + 1;
    for (unsigned index = 0; index != PACKAGE_CLIENT_COUNT && !error; index++) {
        const struct package_access *rights = package_access(package_client(index));
        struct client *client = &clients[index];
        *client =
            (struct client){.index = index, .most_held = rights->sockets, .most_waiting = rights->backlog};
        client->sockets = next;
        client->sockets_end = next += client->most_held + client->most_waiting;
        error = patina_blockpoint_create(&client->changed);
        EACH (socket, client) {
            socket->client = client;
            error = error ? error : patina_blockpoint_create(&socket->changed);
        }
    }
    clients[PACKAGE_CLIENT_COUNT].index = PACKAGE_CLIENT_COUNT;
    return error;
}

struct client *client_of(patina_component_t id) { return &clients[package_client_index(id)]; }

unsigned client_count(const struct client *client, enum holder holder)
{
    unsigned count = 0;
    EACH (socket, client)
        count += socket->holder == holder;
    return count;
}

static bool has_delivered_all(const struct tcp_pcb *tcp)
{
    return !tcp->unsent && !tcp->unacked && !(tcp->flags & TF_CLOSEPEND);
}

struct socket *socket_find_place(const struct client *client)
{
    struct socket *found = NULL;
    EACH (socket, client) {
        bool is_closed = socket->holder == HELD_BY_PEER;
        if (socket->holder == HELD_BY_NOBODY ||
            (is_closed && (!socket->tcp || socket->tcp->state == TIME_WAIT)))
            return socket;
        if (is_closed && has_delivered_all(socket->tcp))
            found = socket;
    }
    return found;
}

/* A connection that only waits for its peer's end is forgotten. One in TIME-WAIT needs no place. */
static void vacate(struct socket *socket)
{
    struct tcp_pcb *tcp = socket->tcp;
    if (!tcp)
        return;
    tcp_arg(tcp, NULL);
    tcp_ext_arg_set(tcp, 0, NULL);
    tcp_err(tcp, NULL);
    if (tcp->state != TIME_WAIT)
        tcp_abandon(tcp, false);
}

void socket_take_place(struct socket *socket, enum holder holder, bool is_stream)
{
    struct client *client = socket->client;
    vacate(socket);
    memset(socket, 0, offsetof(struct socket, changed));
    socket->id = ++last_id;
    socket->client = client;
    socket->holder = holder;
    socket->is_stream = is_stream;
    socket->received =
        (struct buffer){.bytes = (uint8_t *)socket->storage, .size = OPTION_BUFFER << !is_stream};
    socket->options[NET_KEEP_IDLE] = TCP_KEEPIDLE_DEFAULT / 1000;
    socket->options[NET_KEEP_INTERVAL] = TCP_KEEPINTVL_DEFAULT / 1000;
    socket->options[NET_KEEP_COUNT] = TCP_KEEPCNT_DEFAULT;
    socket->options[NET_TIME_TO_LIVE] = 64;
}

int socket_look_up(const struct client *client, uint64_t id, struct socket **found)
{
    EACH (socket, client) {
        if (socket->id == id && socket->holder == HELD_BY_CLIENT) {
            *found = socket;
            return 0;
        }
    }
    return id < first_id ? -ECONNRESET : -EBADF;
}

void socket_let_go(struct socket *socket, enum holder next)
{
    if (socket->has_bell) {
        patina_channel_close(&socket->bell);
        patina_channel_destroy(socket->bell_channel);
    }
    socket->has_bell = false;
    socket->id = 0;
    socket->holder = next;
    socket_changed(socket);
}

static bool has_waiting_connection(const struct socket *listener)
{
    EACH (socket, listener->client) {
        if (socket->holder == HELD_BY_LISTENER && socket->listener == listener)
            return true;
    }
    return false;
}

static bool has_room_to_send(const struct tcp_pcb *tcp)
{
    return tcp_sndbuf(tcp) >= WORTH_WRITING && tcp_sndqueuelen(tcp) + 3u <= TCP_SND_QUEUELEN;
}

unsigned socket_events(const struct socket *socket)
{
    unsigned events = socket->error ? NET_FAILED : 0;
    bool is_over = socket->phase == DISCONNECTED;
    bool has_read_all = socket->has_peer_ended || socket->has_ended_reading || is_over;
    bool has_written_all = socket->has_ended_writing || is_over;
    if (socket->phase == LISTENING)
        return has_waiting_connection(socket) ? NET_READABLE : 0;
    if (socket->phase == CONNECTING)
        return events;
    if (buffer_used(&socket->received) || has_read_all)
        events |= NET_READABLE;
    if (!socket->is_stream || socket->phase == UNCONNECTED || has_written_all ||
        has_room_to_send(socket->tcp))
        events |= NET_WRITABLE;
    if ((has_read_all && has_written_all) || (socket->is_stream && socket->phase == UNCONNECTED))
        events |= NET_HUNG_UP;
    return events;
}

/* A channel that is full has rung already. */
void socket_ring_if_ready(struct socket *socket)
{
    if (!socket->has_bell)
        return;
    unsigned events = socket_events(socket);
    if (events & (NET_READABLE | NET_FAILED | (socket->waits_for_room ? NET_WRITABLE : 0)))
        patina_channel_send(&socket->bell, "", 1);
    socket->waits_for_room &= !(events & NET_WRITABLE);
}

void socket_changed(struct socket *socket)
{
    patina_blockpoint_wake_all(&socket->changed);
    patina_blockpoint_wake_all(&socket->client->changed);
    socket_ring_if_ready(socket);
}

int socket_await(struct socket *socket, unsigned events, unsigned flags)
{
    uint64_t id = socket->id;
    patina_time_t deadline = 0;
    while (!(socket_events(socket) & (events | NET_FAILED | NET_HUNG_UP))) {
        socket->waits_for_room |= events == NET_WRITABLE;
        if (flags & NET_DONT_WAIT)
            return -EAGAIN;
        if (!deadline) {
            int64_t timeout =
                socket->options[events == NET_WRITABLE ? NET_SEND_TIMEOUT : NET_RECEIVE_TIMEOUT];
            deadline = timeout ? patina_time_add(patina_time_current(), timeout) : PATINA_FOREVER;
        }
        int error = stack_wait(&socket->changed, deadline);
        if (socket->id != id)
            return -EBADF;
        if (error)
            return error == -ETIMEDOUT ? -EAGAIN : error;
    }
    return 0;
}

int socket_take_error(struct socket *socket, unsigned flags)
{
    int error = socket->error;
    if (!(flags & NET_CONTINUES))
        socket->error = 0;
    return error;
}

void socket_apply_options(struct socket *socket)
{
    const int64_t *options = socket->options;
    struct tcp_pcb *tcp = socket->tcp;
    struct ip_pcb *ip = socket->is_stream ? (struct ip_pcb *)tcp : (struct ip_pcb *)socket->udp;
    if (!ip)
        return;
    ip->ttl = (uint8_t)options[NET_TIME_TO_LIVE];
    /* A picked port is this socket's alone, whatever another client asks for. */
    ip->so_options = (options[NET_REUSE_ADDRESS] && !socket->has_picked_port ? SOF_REUSEADDR : 0) |
                     (options[NET_KEEP_ALIVE] ? SOF_KEEPALIVE : 0) |
                     (options[NET_BROADCAST] ? SOF_BROADCAST : 0);
    if (!tcp || tcp->state == LISTEN)
        return;
    tcp->keep_idle = (uint32_t)options[NET_KEEP_IDLE] * 1000;
    tcp->keep_intvl = (uint32_t)options[NET_KEEP_INTERVAL] * 1000;
    tcp->keep_cnt = (uint32_t)options[NET_KEEP_COUNT];
    /* On the loopback, waiting saves nothing. */
    if (options[NET_NO_DELAY] || ip_addr_cmp(&tcp->local_ip, &tcp->remote_ip))
        tcp_nagle_disable(tcp);
    else
        tcp_nagle_enable(tcp);
}
