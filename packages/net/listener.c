/* A connection gets a place only when its handshake ends. Until then it is half open, and costs a pcb out of
 * its client's share. While the client has no place for it, the handshake's last segment is dropped. */
#include "listener.h"
#include "binding.h"
#include "hooks.h"
#include "stream.h"
#include <lwip/priv/tcp_priv.h>

/* A half-open pcb has its listener's argument. */
static const struct socket *listener_of(const struct tcp_pcb *tcp)
{
    return tcp->state == SYN_RCVD && tcp->listener ? tcp->callback_arg : NULL;
}

static bool has_room(const struct socket *listener)
{
    const struct client *client = listener->client;
    unsigned own = 0;
    EACH (socket, client)
        own += socket->holder == HELD_BY_LISTENER && socket->listener == listener;
    return own <= listener->backlog && client_count(client, HELD_BY_LISTENER) < client->most_waiting &&
           socket_find_place(client);
}

/* In a flood the oldest gives way, so a peer that answers soon still gets in. If the client is merely busy,
 * the oldest believe that they are connected, and the newcomer has to try again. */
static err_t admit_newcomer(const struct socket *listener)
{
    struct tcp_pcb *oldest = NULL;
    unsigned count = 0;
    for (struct tcp_pcb *tcp = tcp_active_pcbs; tcp; tcp = tcp->next) {
        if (listener_of(tcp) && listener_of(tcp)->client == listener->client) {
            oldest = !oldest || tcp_ticks - tcp->tmr >= tcp_ticks - oldest->tmr ? tcp : oldest;
            count++;
        }
    }
    if (count < HALF_OPEN_EACH)
        return ERR_OK;
    if (!has_room(listener))
        return ERR_MEM;
    tcp_abandon(oldest, false);
    return ERR_OK;
}

err_t listener_admit(struct tcp_pcb *tcp, const struct tcp_hdr *header)
{
    unsigned flags = TCPH_FLAGS(header) & (TCP_SYN | TCP_ACK | TCP_RST);
    if (tcp->state == LISTEN)
        return flags == TCP_SYN ? admit_newcomer(tcp->callback_arg) : ERR_OK;
    bool ends_handshake = listener_of(tcp) && flags & TCP_ACK && !(flags & TCP_RST);
    return !ends_handshake || has_room(listener_of(tcp)) ? ERR_OK : ERR_MEM;
}

/* What a peer on the loopback sent while it had no place was dropped. Its timer would take seconds. */
static void recall_early_data(const struct tcp_pcb *tcp)
{
    if (!ip_addr_cmp(&tcp->local_ip, &tcp->remote_ip))
        return;
    for (struct tcp_pcb *peer = tcp_active_pcbs; peer; peer = peer->next) {
        if (peer != tcp && peer->local_port == tcp->remote_port && peer->remote_port == tcp->local_port &&
            ip_addr_cmp(&peer->remote_ip, &tcp->local_ip))
            tcp_rexmit_rto(peer);
    }
}

static err_t on_connection(void *argument, struct tcp_pcb *tcp, err_t error)
{
    struct socket *listener = argument, *socket = socket_find_place(listener->client);
    if (error || !socket)
        return ERR_MEM;
    socket_take_place(socket, HELD_BY_LISTENER, true);
    socket->listener = listener;
    memcpy(socket->options, listener->options, sizeof socket->options);
    stream_adopt(socket, tcp);
    recall_early_data(tcp);
    socket_changed(listener);
    return ERR_OK;
}

int listener_start(struct socket *socket, int backlog)
{
    socket->backlog = (unsigned)backlog;
    if (socket->phase != UNCONNECTED)
        return socket->phase == LISTENING ? 0 : -EINVAL;
    if (!binding_is_public(socket))
        return -EACCES;
    int error = binding_ensure(socket);
    if (error)
        return error;
    err_t refusal;
    struct tcp_pcb *tcp = tcp_listen_with_backlog_and_err(socket->tcp, 0, &refusal);
    if (!tcp)
        return stack_result(refusal);
    socket->tcp = tcp;
    socket->phase = LISTENING;
    tcp_arg(tcp, socket);
    tcp_accept(tcp, on_connection);
    return 0;
}

/* A peer whose last segment was dropped sends it again when it is asked, which saves it seconds. */
static void recall_half_open(const struct client *client)
{
    for (struct tcp_pcb *tcp = tcp_active_pcbs; tcp; tcp = tcp->next) {
        if (listener_of(tcp) && listener_of(tcp)->client == client && tcp_rexmit(tcp) == ERR_OK) {
            tcp->nrtx--; /* It was not the peer's silence. */
            tcp_output(tcp);
        }
    }
}

int listener_accept(struct socket *listener, unsigned flags, struct socket **accepted)
{
    struct client *client = listener->client;
    int error = listener->phase == LISTENING ? socket_await(listener, NET_READABLE, flags) : 0;
    if (error || listener->phase != LISTENING)
        return error ? error : -EINVAL;
    if (client_count(client, HELD_BY_CLIENT) >= client->most_held)
        return -EMFILE;

    bool was_full = !has_room(listener);
    struct socket *first = NULL;
    EACH (socket, client) {
        if (socket->holder == HELD_BY_LISTENER && socket->listener == listener &&
            (!first || socket->id < first->id))
            first = socket;
    }
    if (!first)
        return -EAGAIN;
    first->holder = HELD_BY_CLIENT;
    *accepted = first;
    if (was_full)
        recall_half_open(client);
    return 0;
}

void listener_stop(struct socket *listener)
{
    EACH (socket, listener->client) {
        if (socket->holder == HELD_BY_LISTENER && socket->listener == listener)
            stream_close(socket, true);
    }
    for (struct tcp_pcb *tcp = tcp_active_pcbs, *next; tcp; tcp = next) {
        next = tcp->next;
        if (listener_of(tcp) == listener)
            tcp_abort(tcp);
    }
    tcp_close(listener->tcp);
    listener->tcp = NULL;
    listener->phase = UNCONNECTED;
    socket_changed(listener);
}
