#include "datagram.h"
#include "binding.h"
#include "rights.h"

/* While the wire is congested, a sender that may wait tries again this often, for this long. */
#define RETRY_INTERVAL PATINA_US(500)
#define RETRIES        200

/* Before each datagram in the socket's buffer. */
struct label {
    uint32_t address;
    uint16_t port, size;
};

/* On a port that is not public it hears only those that it may talk to, and so is no server. */
static void on_datagram(void *argument, struct udp_pcb *udp, struct pbuf *packet, const ip_addr_t *address,
                        u16_t port)
{
    struct socket *socket = argument;
    struct label label = {from_lwip(address), port, packet->tot_len};
    (void)udp;
    bool is_welcome = binding_is_public(socket) ||
                      rights_may_reach(socket->client->index, (struct net_endpoint){label.address, port});
    if (is_welcome && label.size <= NET_MAX_TRANSFER &&
        sizeof label + LWIP_MEM_ALIGN_SIZE(label.size) <= buffer_room(&socket->received)) {
        buffer_add(&socket->received, &label, sizeof label);
        buffer_add_packet(&socket->received, packet);
        socket->received.added = LWIP_MEM_ALIGN_SIZE(socket->received.added);
        socket_changed(socket);
    }
    pbuf_free(packet);
}

int datagram_open(struct socket *socket)
{
    socket->udp = udp_new();
    if (!socket->udp)
        return -ENOBUFS;
    udp_recv(socket->udp, on_datagram, socket);
    return 0;
}

int datagram_connect(struct socket *socket, struct net_endpoint target, unsigned flags)
{
    if (!(flags & NET_HAS_TARGET)) {
        udp_disconnect(socket->udp);
        socket->phase = UNCONNECTED;
        return 0;
    }
    int error = binding_check_target(socket, &target, flags);
    ip_addr_t address = to_lwip(target.address);
    if (!error)
        error = ip4_route(&address) ? binding_ensure(socket) : -ENETUNREACH;
    if (!error)
        error = stack_result(udp_connect(socket->udp, &address, target.port));
    if (!error) {
        socket->peer = target;
        socket->phase = CONNECTED;
    }
    return error;
}

static int send_once(struct socket *socket, struct net_endpoint target, const void *bytes, size_t size)
{
    ip_addr_t address = to_lwip(target.address);
    if (!socket->options[NET_BROADCAST] && netif_default && ip_addr_isbroadcast(&address, netif_default))
        return -EACCES;
    /* Whatever keeps such a packet makes a copy. */
    struct pbuf *packet = pbuf_alloc_reference((void *)bytes, size, PBUF_REF);
    if (!packet)
        return -ENOBUFS;
    int error = stack_result(udp_sendto(socket->udp, packet, &address, target.port));
    pbuf_free(packet);
    return error;
}

int datagram_send(struct socket *socket, unsigned flags, struct net_endpoint target, const void *bytes,
                  size_t size)
{
    uint64_t id = socket->id;
    if (size > NET_MAX_TRANSFER)
        return -EMSGSIZE;
    if (!(flags & NET_HAS_TARGET) && socket->phase != CONNECTED)
        return -EDESTADDRREQ;
    int error = !(flags & NET_HAS_TARGET) ? 0
                : target.port             ? binding_check_target(socket, &target, flags)
                                          : -EINVAL;
    if (!error)
        error = socket->has_ended_writing ? -EPIPE : binding_ensure(socket);
    for (int retries = 0; !error; retries++) {
        error = send_once(socket, flags & NET_HAS_TARGET ? target : socket->peer, bytes, size);
        if (error != -ENOBUFS || flags & NET_DONT_WAIT || retries == RETRIES)
            break;
        stack_unlock(0);
        error = patina_thread_sleep_until(patina_time_current() + RETRY_INTERVAL);
        stack_lock();
        error = socket->id == id ? error : -EBADF;
    }
    return error ? error : (int)size;
}

/* When it is read, and not when it arrives, so that a flood cannot come between a question and its answer. */
static void remember_asker(struct socket *socket, struct net_endpoint asker)
{
    size_t at = 0;
    while (at < ASKERS - 1 && memcmp(&socket->askers[at], &asker, sizeof asker) != 0)
        at++;
    for (; at > 0; at--)
        socket->askers[at] = socket->askers[at - 1];
    socket->askers[0] = asker;
}

int datagram_receive(struct socket *socket, unsigned flags, struct net_endpoint *sender, void *bytes,
                     size_t size)
{
    struct label label;
    int error = socket_await(socket, NET_READABLE, flags);
    if (error || !buffer_used(&socket->received))
        return error ? error : flags & NET_DONT_WAIT ? -EAGAIN : 0;
    buffer_peek(&socket->received, 0, &label, sizeof label);
    size = LWIP_MIN(size, label.size);
    buffer_peek(&socket->received, sizeof label, bytes, size);
    if (!(flags & NET_PEEK))
        socket->received.taken += sizeof label + LWIP_MEM_ALIGN_SIZE(label.size);
    *sender = (struct net_endpoint){label.address, label.port};
    remember_asker(socket, *sender);
    return (int)size;
}

size_t datagram_next_size(const struct socket *socket)
{
    struct label label = {0};
    if (buffer_used(&socket->received))
        buffer_peek(&socket->received, 0, &label, sizeof label);
    return label.size;
}

void datagram_close(struct socket *socket)
{
    if (socket->udp)
        udp_remove(socket->udp);
    socket->udp = NULL;
    socket_let_go(socket, HELD_BY_NOBODY);
}
