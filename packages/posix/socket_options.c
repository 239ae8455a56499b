#include "descriptor.h"
#include <package.h>

#if USES_NET_SERVER_H
#include "socket.h"
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>

enum shape { FLAG, NUMBER, TIME, LINGER, READ_ONLY, FIXED_SIZE, TYPE };

static const struct option {
    int level, name;
    enum net_option option;
    enum shape shape;
} options[] = {
    {SOL_SOCKET, SO_REUSEADDR, NET_REUSE_ADDRESS, FLAG},
    {SOL_SOCKET, SO_KEEPALIVE, NET_KEEP_ALIVE, FLAG},
    {SOL_SOCKET, SO_BROADCAST, NET_BROADCAST, FLAG},
    {SOL_SOCKET, SO_LINGER, NET_RESET_ON_CLOSE, LINGER},
    {SOL_SOCKET, SO_RCVTIMEO, NET_RECEIVE_TIMEOUT, TIME},
    {SOL_SOCKET, SO_SNDTIMEO, NET_SEND_TIMEOUT, TIME},
    {SOL_SOCKET, SO_RCVBUF, NET_BUFFER, FIXED_SIZE},
    {SOL_SOCKET, SO_SNDBUF, NET_BUFFER, FIXED_SIZE},
    {SOL_SOCKET, SO_ERROR, NET_ERROR, READ_ONLY},
    {SOL_SOCKET, SO_ACCEPTCONN, NET_IS_LISTENING, READ_ONLY},
    {SOL_SOCKET, SO_TYPE, NET_BUFFER, TYPE},
    {IPPROTO_IP, IP_TTL, NET_TIME_TO_LIVE, NUMBER},
    {IPPROTO_TCP, TCP_NODELAY, NET_NO_DELAY, FLAG},
    {IPPROTO_TCP, TCP_KEEPIDLE, NET_KEEP_IDLE, NUMBER},
    {IPPROTO_TCP, TCP_KEEPINTVL, NET_KEEP_INTERVAL, NUMBER},
    {IPPROTO_TCP, TCP_KEEPCNT, NET_KEEP_COUNT, NUMBER},
};

union value {
    int number;
    struct timeval time;
    struct linger linger;
};

static socklen_t size_of(enum shape shape)
{
    return shape == TIME ? sizeof(struct timeval) : shape == LINGER ? sizeof(struct linger) : sizeof(int);
}

static int find(int number, int level, int name, struct descriptor *it, const struct option **found)
{
    int error = look_up_socket(number, it);
    for (*found = options; !error && *found != &options[sizeof options / sizeof *options]; ++*found) {
        if ((*found)->level == level && (*found)->name == name && (level != IPPROTO_TCP || is_stream(it)))
            return 0;
    }
    return error ? error : -ENOPROTOOPT;
}

/* A negative time-out has already passed, and none is 0. */
static int64_t timeout_of(struct timeval time)
{
    if (time.tv_sec < 0 || time.tv_sec > INT32_MAX)
        return time.tv_sec < 0;
    return (int64_t)patina_time_create((uint64_t)time.tv_sec, PATINA_US(time.tv_usec));
}

static int set(const struct descriptor *it, const struct option *option, const union value *value)
{
    switch (option->shape) {
    case FLAG:
        return net_server_set_option(it->handle, option->option, value->number != 0);
    case NUMBER:
        return net_server_set_option(it->handle, option->option, value->number);
    case TIME:
        if (value->time.tv_usec < 0 || value->time.tv_usec >= 1000000)
            return -EDOM;
        return net_server_set_option(it->handle, option->option, timeout_of(value->time));
    case LINGER:
        return net_server_set_option(it->handle, option->option,
                                     value->linger.l_onoff && !value->linger.l_linger);
    case FIXED_SIZE: /* It is a hint, which Linux too may cap. */
        return 0;
    default:
        return -ENOPROTOOPT;
    }
}

int setsockopt(int number, int level, int name, const void *given, socklen_t size)
{
    struct descriptor it;
    const struct option *option;
    union value value;
    int error = find(number, level, name, &it, &option);
    if (error || !given || size < size_of(option->shape))
        return with_errno(error ? error : given ? -EINVAL : -EFAULT);
    memcpy(&value, given, size_of(option->shape));
    return with_errno(set(&it, option, &value));
}

int getsockopt(int number, int level, int name, void *to, socklen_t *size)
{
    struct descriptor it;
    const struct option *option;
    int64_t found = 0;
    int error = find(number, level, name, &it, &option);
    if (error)
        return with_errno(error);
    silence_bell(&it);
    error = net_server_get_option(it.handle, option->option, &found);
    if (error == -ECONNRESET && option->option == NET_ERROR)
        found = ECONNRESET;
    else if (error)
        return with_errno(error);

    union value value = {(int)found};
    if (option->shape == TYPE)
        value.number = is_stream(&it) ? SOCK_STREAM : SOCK_DGRAM;
    else if (option->shape == TIME)
        value.time = (struct timeval){found / NANOSECONDS_PER_SECOND, found % NANOSECONDS_PER_SECOND / 1000};
    else if (option->shape == LINGER)
        value.linger = (struct linger){.l_onoff = (int)found};
    *size = *size < size_of(option->shape) ? *size : size_of(option->shape);
    memcpy(to, &value, *size);
    return 0;
}

#endif
