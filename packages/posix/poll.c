/* poll and select. Only sockets can make them wait: files and the console are always ready. */
#include "descriptor.h"
#include <fcntl.h>
#include <package.h>
#include <poll.h>
#include <sys/select.h>

#define READABLE (POLLIN | POLLRDNORM)
#define WRITABLE (POLLOUT | POLLWRNORM)

#if USES_NET_SERVER_H
#include "socket.h"

_Static_assert(NET_READABLE == POLLIN && NET_WRITABLE == POLLOUT && NET_FAILED == POLLERR &&
                   NET_HUNG_UP == POLLHUP,
               "events pass through");

static int add_watches(const struct pollfd *entries, nfds_t count, struct net_watch *watches)
{
    int watched = 0;
    for (nfds_t i = 0; i < count; i++) {
        struct descriptor it;
        if (look_up_socket(entries[i].fd, &it) < 0)
            continue;
        if (watched == OPTION_DESCRIPTORS)
            return -EINVAL;
        silence_bell(&it);
        uint16_t wanted =
            (entries[i].events & READABLE ? POLLIN : 0) | (entries[i].events & WRITABLE ? POLLOUT : 0);
        watches[watched++] = (struct net_watch){.handle = it.handle, .wanted = wanted, .tag = i};
    }
    return watched;
}

/* Gives how many of the entries that are sockets have events. */
static int await_sockets(struct pollfd *entries, nfds_t count, patina_time_t deadline)
{
    struct net_watch watches[OPTION_DESCRIPTORS];
    int watched = add_watches(entries, count, watches);
    if (watched < 0)
        return watched;
    int ready = watched ? net_server_poll(watches, watched, deadline) : patina_thread_sleep_until(deadline);
    for (const struct net_watch *watch = watches; watch != &watches[watched]; watch++) {
        int found = ready == -ECONNRESET ? POLLIN | POLLOUT | POLLERR | POLLHUP : watch->found;
        found |= (found & POLLIN ? READABLE : 0) | (found & POLLOUT ? WRITABLE : 0);
        entries[watch->tag].revents = (short)(found & (entries[watch->tag].events | POLLERR | POLLHUP));
    }
    return ready == -ECONNRESET ? watched : ready;
}

#else

static bool is_socket(const struct descriptor *it __attribute__((unused))) { return false; }

static int await_sockets(struct pollfd *entries, nfds_t count, patina_time_t deadline)
{
    (void)entries, (void)count;
    return patina_thread_sleep_until(deadline);
}

#endif

static int poll_until(struct pollfd *entries, nfds_t count, patina_time_t deadline)
{
    int ready = 0;
    for (struct pollfd *entry = entries; entry != &entries[count]; entry++) {
        struct descriptor it;
        entry->revents = 0;
        if (patina_posix_look_up(entry->fd, &it) < 0)
            entry->revents = entry->fd < 0 ? 0 : POLLNVAL;
        else if (!is_socket(&it))
            entry->revents = entry->events & (READABLE | WRITABLE);
        ready += entry->revents != 0;
    }
    int sockets = await_sockets(entries, count, ready ? 0 : deadline);
    return sockets < 0 ? sockets : ready + sockets;
}

int poll(struct pollfd *entries, nfds_t count, int milliseconds)
{
    patina_time_t deadline = milliseconds > 0 ? patina_time_current() + PATINA_MS(milliseconds) : 0;
    return with_errno(poll_until(entries, count, milliseconds < 0 ? PATINA_FOREVER : deadline));
}

static bool is_in(const fd_set *set, int number) { return set && FD_ISSET(number, set); }

/* Gives 1 if it stays. */
static int keep_if(fd_set *set, int number, bool stays)
{
    if (!stays && set)
        FD_CLR(number, set);
    return is_in(set, number);
}

int select(int limit, fd_set *readable, fd_set *writable, fd_set *exceptional, struct timeval *timeout)
{
    if (limit < 0 || (timeout && (timeout->tv_sec < 0 || timeout->tv_usec < 0)))
        return with_errno(-EINVAL);
    limit = limit < FD_SETSIZE ? limit : FD_SETSIZE;
    struct pollfd entries[OPTION_DESCRIPTORS];
    nfds_t count = 0;
    for (int number = 0; number < limit; number++) {
        struct descriptor it;
        short events =
            (short)((is_in(readable, number) ? POLLIN : 0) | (is_in(writable, number) ? POLLOUT : 0));
        if ((events || is_in(exceptional, number)) && patina_posix_look_up(number, &it) < 0)
            return with_errno(-EBADF);
        if (events)
            entries[count++] = (struct pollfd){.fd = number, .events = events};
    }

    patina_time_t deadline = PATINA_FOREVER;
    if (timeout)
        deadline = patina_time_add(patina_time_current(),
                                   patina_time_create(timeout->tv_sec, PATINA_US(timeout->tv_usec)));
    int ready = poll_until(entries, count, deadline);
    if (timeout) {
        patina_time_t left = patina_time_sub(deadline, patina_time_current());
        *timeout = (struct timeval){left / NANOSECONDS_PER_SECOND, left % NANOSECONDS_PER_SECOND / 1000};
    }
    if (ready < 0)
        return with_errno(ready);
    ready = 0;
    for (const struct pollfd *entry = entries; entry != &entries[count]; entry++) {
        ready += keep_if(readable, entry->fd, entry->revents & (POLLIN | POLLHUP | POLLERR));
        ready += keep_if(writable, entry->fd, entry->revents & (POLLOUT | POLLERR));
    }
    for (int number = 0; number < limit; number++)
        keep_if(exceptional, number, false); /* There is no urgent data. */
    return ready;
}
