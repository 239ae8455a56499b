#include "binding.h"
#include "interface.h"
#include "rights.h"
#include <lwip/priv/tcp_priv.h>

/* Far more than half of the ports are always free. */
#define PICKS 32

/* lwIP would let two that reuse an address find out only when the second one listens. */
static bool has_listener(struct net_endpoint at)
{
    for (const struct tcp_pcb_listen *other = tcp_listen_pcbs.listen_pcbs; other; other = other->next) {
        uint32_t address = from_lwip(&other->local_ip);
        if (other->local_port == at.port && (!address || !at.address || address == at.address))
            return true;
    }
    return false;
}

static int bind_at(struct socket *socket, struct net_endpoint at)
{
    ip_addr_t address = to_lwip(at.address);
    if (socket->is_stream && !socket->tcp)
        socket->tcp = tcp_new();
    if (socket->is_stream && !socket->tcp)
        return -ENOBUFS;
    socket_apply_options(socket);
    int error = !socket->is_stream ? stack_result(udp_bind(socket->udp, &address, at.port))
                : has_listener(at) ? -EADDRINUSE
                                   : stack_result(tcp_bind(socket->tcp, &address, at.port));
    if (!error)
        socket->local = at;
    return error;
}

int binding_make(struct socket *socket, struct net_endpoint wanted)
{
    if (wanted.address && !interface_is_own(wanted.address))
        return -EADDRNOTAVAIL;
    socket->has_picked_port = !wanted.port;
    if (wanted.port)
        return bind_at(socket, wanted);
    int error = -EADDRINUSE;
    for (int picks = 0; picks < PICKS && error == -EADDRINUSE; picks++)
        error = bind_at(socket, (struct net_endpoint){wanted.address, rights_pick_port()});
    return error;
}

int binding_ensure(struct socket *socket)
{
    if (socket->local.port && (socket->udp || (socket->tcp && socket->tcp->local_port)))
        return 0;
    return binding_make(socket, socket->has_picked_port ? (struct net_endpoint){0} : socket->local);
}

bool binding_is_public(const struct socket *socket)
{
    return rights_may_listen(socket->client->index, socket->has_picked_port ? 0 : socket->local.port);
}

static bool is_answer(const struct socket *socket, struct net_endpoint target)
{
    for (const struct net_endpoint *asker = socket->askers; asker != &socket->askers[ASKERS]; asker++) {
        if (asker->port && asker->address == target.address && asker->port == target.port)
            return true;
    }
    return false;
}

int binding_check_target(struct socket *socket, struct net_endpoint *target, unsigned flags)
{
    uint64_t id = socket->id;
    target->address = target->address ? target->address : IPADDR_LOOPBACK;
    if (!is_answer(socket, *target) && !rights_may_reach(socket->client->index, *target))
        return -EACCES;
    if (target->address >> IP_CLASSA_NSHIFT == IP_LOOPBACKNET)
        return target->address == IPADDR_LOOPBACK ? 0 : -ENETUNREACH;
    if (socket->local.address == IPADDR_LOOPBACK)
        return -EINVAL;
    int error = flags & NET_DONT_WAIT ? 0 : interface_await_start();
    return socket->id == id ? error : -EBADF;
}
