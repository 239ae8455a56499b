#include "descriptor.h"
#include <package.h>

#if USES_NET_SERVER_H
#include "socket.h"
#include <fcntl.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>

#pragma weak patina_posix_drop_bell

/* Gives the server's flags for a call that is about to be made. */
static unsigned begin_call(const struct descriptor *it, int flags)
{
    silence_bell(it);
    return (it->flags & O_NONBLOCK || flags & MSG_DONTWAIT ? NET_DONT_WAIT : 0) |
           (flags & MSG_PEEK ? NET_PEEK : 0);
}

static int read_address(const struct sockaddr *given, socklen_t size, struct net_endpoint *endpoint)
{
    struct sockaddr_in address;
    if (!given || size < sizeof address)
        return given ? -EINVAL : -EFAULT;
    memcpy(&address, given, sizeof address);
    *endpoint = (struct net_endpoint){ntohl(address.sin_addr.s_addr), ntohs(address.sin_port)};
    return address.sin_family == AF_INET ? 0 : -EAFNOSUPPORT;
}

static void give_address(struct net_endpoint endpoint, struct sockaddr *to, socklen_t *size)
{
    struct sockaddr_in address = {AF_INET, htons(endpoint.port), {htonl(endpoint.address)}, {0}};
    if (!to || !size)
        return;
    memcpy(to, &address, *size < sizeof address ? *size : sizeof address);
    *size = sizeof address;
}

static size_t part_of(size_t left) { return left < NET_MAX_TRANSFER ? left : NET_MAX_TRANSFER; }

static int send_bytes(const struct descriptor *it, const char *bytes, size_t size, int flags,
                      const struct net_endpoint *target)
{
    unsigned how = begin_call(it, flags) | (target ? NET_HAS_TARGET : 0);
    struct net_endpoint to = target ? *target : (struct net_endpoint){0};
    if (flags & ~(MSG_DONTWAIT | MSG_NOSIGNAL | MSG_MORE) || (!is_stream(it) && flags & MSG_MORE))
        return -EOPNOTSUPP;
    if (!is_stream(it) && size > NET_MAX_TRANSFER)
        return -EMSGSIZE;
    for (size_t done = 0;; how |= NET_CONTINUES) {
        int count = net_server_send(it->handle, how, to.address, to.port, bytes + done, part_of(size - done));
        if (count < 0)
            return done ? (int)done : count;
        done += (size_t)count;
        if (done == size)
            return (int)done;
    }
}

static int receive_bytes(const struct descriptor *it, char *bytes, size_t size, int flags,
                         struct net_endpoint *sender)
{
    unsigned how = begin_call(it, flags);
    if (flags & ~(MSG_DONTWAIT | MSG_NOSIGNAL | MSG_PEEK | MSG_WAITALL))
        return -EOPNOTSUPP;
    for (size_t done = 0;; how |= NET_CONTINUES | (flags & MSG_WAITALL ? 0 : NET_DONT_WAIT)) {
        int count = net_server_receive(it->handle, how, sender, bytes + done, part_of(size - done));
        if (count <= 0)
            return done ? (int)done : count;
        done += (size_t)count;
        bool wants_more =
            is_stream(it) && !(flags & MSG_PEEK) && (count == NET_MAX_TRANSFER || flags & MSG_WAITALL);
        if (done == size || !wants_more)
            return (int)done;
    }
}

static int read_socket(const struct descriptor *it, void *bytes, size_t size,
                       off_t offset __attribute__((unused)))
{
    return size ? receive_bytes(it, bytes, size, 0, &(struct net_endpoint){0}) : 0;
}

static int write_socket(const struct descriptor *it, const void *bytes, size_t size,
                        off_t offset __attribute__((unused)))
{
    return send_bytes(it, bytes, size, 0, NULL);
}

static int describe(const struct descriptor *it __attribute__((unused)), struct stat *status)
{
    *status = (struct stat){.st_mode = S_IFSOCK | 0777, .st_nlink = 1};
    return 0;
}

/* One that a restart of the server has taken is closed already. */
static int close_socket(const struct descriptor *it)
{
    if (patina_posix_drop_bell)
        patina_posix_drop_bell(it->number);
    int error = net_server_close(it->handle);
    return error == -ECONNRESET ? 0 : error;
}

static int waiting_bytes(const struct descriptor *it)
{
    int64_t count;
    silence_bell(it);
    int error = net_server_get_option(it->handle, NET_WAITING_BYTES, &count);
    return error ? error : (int)count;
}

#define SOCKET_KIND                                                                                          \
    {                                                                                                        \
        .read = read_socket, .write = write_socket, .stat = describe, .close = close_socket,                 \
        .waiting_bytes = waiting_bytes                                                                       \
    }
const struct descriptor_kind patina_posix_stream_socket = SOCKET_KIND,
                             patina_posix_datagram_socket = SOCKET_KIND;

static struct descriptor reserve(bool is_for_stream, int flags)
{
    return (struct descriptor){
        .kind = is_for_stream ? &patina_posix_stream_socket : &patina_posix_datagram_socket,
        .number = patina_posix_reserve(),
        .flags = O_RDWR | (flags & SOCK_NONBLOCK ? O_NONBLOCK : 0) | (flags & SOCK_CLOEXEC ? O_CLOEXEC : 0),
    };
}

int socket(int family, int type_and_flags, int protocol)
{
    int type = type_and_flags & ~(SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (family != AF_INET || (type != SOCK_STREAM && type != SOCK_DGRAM))
        return with_errno(family != AF_INET ? -EAFNOSUPPORT : -ESOCKTNOSUPPORT);
    if (protocol && protocol != (type == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP))
        return with_errno(-EPROTONOSUPPORT);
    struct descriptor it = reserve(type == SOCK_STREAM, type_and_flags);
    return patina_posix_finish_opening(
        it.number < 0 ? it.number : net_server_open(is_stream(&it), &it.handle), &it);
}

int bind(int number, const struct sockaddr *address, socklen_t size)
{
    struct descriptor it;
    struct net_endpoint at;
    int error = look_up_socket(number, &it);
    if (!error)
        error = read_address(address, size, &at);
    return with_errno(error ? error : net_server_bind(it.handle, at.address, at.port));
}

int listen(int number, int backlog)
{
    struct descriptor it;
    int error = look_up_socket(number, &it);
    return with_errno(error ? error : net_server_listen(it.handle, backlog));
}

int accept4(int number, struct sockaddr *address, socklen_t *size, int flags)
{
    struct descriptor listener;
    struct net_endpoint peer;
    int error = flags & ~(SOCK_NONBLOCK | SOCK_CLOEXEC) ? -EINVAL : look_up_socket(number, &listener);
    if (error)
        return with_errno(error);
    struct descriptor it = reserve(true, flags);
    error = it.number < 0 ? it.number
                          : net_server_accept(listener.handle, begin_call(&listener, 0), &it.handle, &peer);
    if (!error)
        give_address(peer, address, size);
    return patina_posix_finish_opening(error, &it);
}

int accept(int number, struct sockaddr *address, socklen_t *size)
{
    return accept4(number, address, size, 0);
}

int connect(int number, const struct sockaddr *address, socklen_t size)
{
    struct descriptor it;
    struct net_endpoint target;
    int error = look_up_socket(number, &it);
    if (!error && !is_stream(&it) && address && size >= sizeof(sa_family_t) &&
        address->sa_family == AF_UNSPEC)
        return with_errno(net_server_connect(it.handle, 0, 0, 0));
    if (!error)
        error = read_address(address, size, &target);
    return with_errno(error ? error
                            : net_server_connect(it.handle, begin_call(&it, 0) | NET_HAS_TARGET,
                                                 target.address, target.port));
}

ssize_t sendto(int number, const void *bytes, size_t size, int flags, const struct sockaddr *address,
               socklen_t address_size)
{
    struct descriptor it;
    struct net_endpoint target;
    int error = look_up_socket(number, &it);
    bool has_target = !error && address && !is_stream(&it);
    if (has_target)
        error = read_address(address, address_size, &target);
    return with_errno(error ? error
                            : send_bytes(&it, bytes, countable(size), flags, has_target ? &target : NULL));
}

ssize_t send(int number, const void *bytes, size_t size, int flags)
{
    return sendto(number, bytes, size, flags, NULL, 0);
}

ssize_t recvfrom(int number, void *bytes, size_t size, int flags, struct sockaddr *address,
                 socklen_t *address_size)
{
    struct descriptor it;
    struct net_endpoint sender = {0};
    int result = look_up_socket(number, &it);
    if (!result)
        result = receive_bytes(&it, bytes, countable(size), flags, &sender);
    if (result >= 0 && sender.address | sender.port)
        give_address(sender, address, address_size);
    else if (result >= 0 && address && address_size)
        *address_size = 0;
    return with_errno(result);
}

ssize_t recv(int number, void *bytes, size_t size, int flags)
{
    return recvfrom(number, bytes, size, flags, NULL, NULL);
}

int shutdown(int number, int how)
{
    struct descriptor it;
    int error = look_up_socket(number, &it);
    if (!error && how != SHUT_RD && how != SHUT_WR && how != SHUT_RDWR)
        error = -EINVAL;
    return with_errno(error ? error : net_server_shutdown(it.handle, how != SHUT_WR, how != SHUT_RD));
}

static int get_name(int number, bool of_peer, struct sockaddr *address, socklen_t *size)
{
    struct descriptor it;
    struct net_endpoint name;
    int error = look_up_socket(number, &it);
    if (error)
        return with_errno(error);
    silence_bell(&it);
    error = net_server_get_name(it.handle, of_peer, &name);
    if (!error)
        give_address(name, address, size);
    return with_errno(error);
}

int getsockname(int number, struct sockaddr *address, socklen_t *size)
{
    return get_name(number, false, address, size);
}
int getpeername(int number, struct sockaddr *address, socklen_t *size)
{
    return get_name(number, true, address, size);
}

#endif
