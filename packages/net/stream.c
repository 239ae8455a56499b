#include "stream.h"
#include "binding.h"
#include "hooks.h"
#include <lwip/priv/tcp_priv.h>

/* How long a closed socket keeps its place for a peer that does not take the rest. */
#define LINGER PATINA_MS(30000)

/* A FIN needs no room. lwIP would drop one that comes just as the window is full, and the peer would take
 * seconds to send it again. */
err_t stream_admit(struct tcp_pcb *tcp, const struct tcp_hdr *header, const struct pbuf *data)
{
    bool is_end = (TCPH_FLAGS(header) & (TCP_FIN | TCP_ACK | TCP_SYN | TCP_RST)) == (TCP_FIN | TCP_ACK);
    if (is_end && header->seqno == tcp->rcv_nxt && data->tot_len == tcp->rcv_wnd && tcp->rcv_wnd < TCP_WND)
        tcp->rcv_wnd++;
    return ERR_OK;
}

static err_t on_received(void *argument, struct tcp_pcb *tcp, struct pbuf *packet, err_t unused)
{
    struct socket *socket = argument;
    (void)unused;
    /* Only a peer that goes beyond the window can overfill the buffer. */
    bool is_shut = socket->has_ended_reading && socket->has_ended_writing && tcp->state >= FIN_WAIT_1;
    if (packet && (is_shut || packet->tot_len > buffer_room(&socket->received))) {
        pbuf_free(packet);
        tcp_abort(tcp);
        socket->error = -ECONNRESET;
        return ERR_ABRT;
    }
    if (packet) {
        buffer_add_packet(&socket->received, packet);
        pbuf_free(packet);
    }
    socket->has_peer_ended |= !packet;
    if (ip_addr_cmp(&tcp->local_ip, &tcp->remote_ip))
        tcp_ack_now(tcp);
    socket_changed(socket);
    return ERR_OK;
}

static err_t on_sent(void *socket, struct tcp_pcb *tcp, u16_t size)
{
    (void)tcp, (void)size;
    socket_changed(socket);
    return ERR_OK;
}

/* Twice a second. It also finds a window that has opened, and a FIN that is acknowledged. */
static err_t on_tick(void *argument, struct tcp_pcb *tcp)
{
    struct socket *socket = argument;
    if (socket->holder == HELD_BY_PEER && patina_time_current() >= socket->lingers_until) {
        tcp_abort(tcp);
        return ERR_ABRT;
    }
    if (socket->holder == HELD_BY_PEER || socket->waits_for_room)
        socket_changed(socket);
    return ERR_OK;
}

/* lwIP is about to free the pcb, or has just done so. */
static void on_error(void *argument, err_t error)
{
    struct socket *socket = argument;
    socket->tcp = NULL;
    if (error == ERR_RST)
        socket->error = socket->is_connect_unanswered && !socket->segment_size ? -ECONNREFUSED
                        : socket->has_peer_ended                               ? -EPIPE
                                                                               : -ECONNRESET;
    else if (error != ERR_CLSD)
        socket->error = -ETIMEDOUT;
    socket->phase = DISCONNECTED;
    socket_changed(socket);
}

/* This one also comes for the ends that are no errors. */
static void on_freed(u8_t unused, void *argument)
{
    struct socket *socket = argument;
    (void)unused;
    if (!socket)
        return;
    socket->tcp = NULL;
    socket->phase = DISCONNECTED;
    patina_blockpoint_wake_all(&socket->client->changed);
}

static err_t on_connected(void *argument, struct tcp_pcb *tcp, err_t unused)
{
    struct socket *socket = argument;
    (void)unused;
    socket->phase = CONNECTED;
    socket->segment_size = tcp->mss;
    /* lwIP asserts that its segments never shrink, which they would when a shut window opens a little. */
    if (tcp->snd_wnd_max < 2)
        tcp->snd_wnd_max = 2 * tcp->mss;
    socket_changed(socket);
    return ERR_OK;
}

static void follow(struct socket *socket)
{
    static const struct tcp_ext_arg_callbacks callbacks = {.destroy = on_freed};
    struct tcp_pcb *tcp = socket->tcp;
    tcp_arg(tcp, socket);
    tcp_recv(tcp, on_received);
    tcp_sent(tcp, on_sent);
    tcp_poll(tcp, on_tick, 1);
    tcp_err(tcp, on_error);
    tcp_ext_arg_set_callbacks(tcp, 0, &callbacks);
    tcp_ext_arg_set(tcp, 0, socket);
    socket->local = (struct net_endpoint){from_lwip(&tcp->local_ip), tcp->local_port};
    socket->peer = (struct net_endpoint){from_lwip(&tcp->remote_ip), tcp->remote_port};
    socket_apply_options(socket);
}

void stream_adopt(struct socket *socket, struct tcp_pcb *tcp)
{
    socket->tcp = tcp;
    follow(socket);
    on_connected(socket, tcp, ERR_OK);
}

static int begin_connecting(struct socket *socket, struct net_endpoint target, unsigned flags)
{
    int error = binding_check_target(socket, &target, flags);
    if (error || socket->phase != UNCONNECTED) /* That may have waited. */
        return error ? error : -EALREADY;
    ip_addr_t address = to_lwip(target.address);
    if (ip_addr_ismulticast(&address) || (netif_default && ip_addr_isbroadcast(&address, netif_default)))
        return -ENETUNREACH;
    error = binding_ensure(socket);
    if (!error)
        error = stack_result(tcp_connect(socket->tcp, &address, target.port, on_connected));
    if (error)
        return error;
    follow(socket);
    socket->phase = CONNECTING;
    socket->is_connect_unanswered = socket->waits_for_room = true;
    return 0;
}

int stream_connect(struct socket *socket, struct net_endpoint target, unsigned flags)
{
    bool is_new = socket->phase == UNCONNECTED;
    int error = is_new                          ? begin_connecting(socket, target, flags)
                : socket->is_connect_unanswered ? 0
                                                : -EISCONN;
    if (!error && socket->phase == CONNECTING)
        error = socket_await(socket, NET_WRITABLE, flags);
    if (error == -EAGAIN && socket->phase == CONNECTING)
        return is_new ? -EINPROGRESS : -EALREADY;
    if (error && error != -EAGAIN)
        return error;
    socket->is_connect_unanswered = false;
    if (socket->segment_size)
        return 0;
    if (socket->phase != DISCONNECTED) /* Another thread took the failure, and may even be listening now. */
        return -ECONNABORTED;
    socket->phase = UNCONNECTED; /* It can try again. */
    socket->has_ended_reading = socket->has_ended_writing = false;
    error = socket_take_error(socket, 0);
    return error ? error : -ECONNABORTED;
}

/* lwIP sends from the socket's own buffer, of which it counts the room. It takes all of a piece or none, and
 * a peer that wants small segments lets it take only a small one. */
static size_t queue(struct socket *socket, const uint8_t *bytes, size_t size)
{
    struct tcp_pcb *tcp = socket->tcp;
    uint32_t at = socket->sent_bytes % OPTION_BUFFER;
    size_t taken = LWIP_MIN(LWIP_MIN(size, tcp_sndbuf(tcp)), OPTION_BUFFER - at);
    memcpy(&socket->storage[1][at], bytes, taken);
    tcp->mss = socket->segment_size; /* lwIP lets any later segment change it, and then asserts. */
    while (taken && tcp_write(tcp, &socket->storage[1][at], taken, 0) != ERR_OK)
        taken /= 2;
    socket->sent_bytes += taken;
    return taken;
}

int stream_send(struct socket *socket, unsigned flags, const void *bytes, size_t size)
{
    int error = socket->phase == LISTENING ? 0 : socket_await(socket, NET_WRITABLE, flags);
    if (!error)
        error = socket_take_error(socket, flags);
    if (error || socket->phase != CONNECTED || socket->has_ended_writing)
        return error ? error : -EPIPE;
    size_t done = queue(socket, bytes, size);
    if (done < size) /* at the end of the ring */
        done += queue(socket, (const uint8_t *)bytes + done, size - done);
    socket->waits_for_room |= done < size;
    tcp_output(socket->tcp);
    return done || !size ? (int)done : -ENOBUFS;
}

int stream_receive(struct socket *socket, unsigned flags, void *bytes, size_t size)
{
    if (socket->phase == UNCONNECTED || socket->phase == LISTENING)
        return socket->has_ended_reading ? 0 : -ENOTCONN;
    int error = socket_await(socket, NET_READABLE, flags);
    if (error)
        return error;
    if (!buffer_used(&socket->received))
        return socket->has_peer_ended ? 0 : socket_take_error(socket, flags);
    size = LWIP_MIN(size, buffer_used(&socket->received));
    buffer_peek(&socket->received, 0, bytes, size);
    if (flags & NET_PEEK)
        return (int)size;
    socket->received.taken += size;
    if (socket->tcp)
        tcp_recved(socket->tcp, size);
    return (int)size;
}

/* As on Linux, closing with unread data resets the connection. */
void stream_close(struct socket *socket, bool resets)
{
    struct tcp_pcb *tcp = socket->tcp;
    socket->lingers_until = patina_time_current() + LINGER;
    socket_let_go(socket, HELD_BY_PEER);
    if (tcp && tcp->state == CLOSED)
        socket->tcp = NULL; /* No callback follows it yet. */
    if (tcp && tcp->state >= ESTABLISHED && tcp->state != TIME_WAIT &&
        (resets || buffer_used(&socket->received)))
        tcp_abort(tcp);
    else if (tcp)
        tcp_close(tcp);
}
