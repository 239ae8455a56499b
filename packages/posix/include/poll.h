#ifndef PATINA_POSIX_POLL_H
#define PATINA_POSIX_POLL_H

#include <sys/cdefs.h>

typedef unsigned long nfds_t;

struct pollfd {
    int fd;
    short events, revents;
};

#define POLLIN     0x001
#define POLLPRI    0x002
#define POLLOUT    0x004
#define POLLERR    0x008
#define POLLHUP    0x010
#define POLLNVAL   0x020
#define POLLRDNORM 0x040
#define POLLWRNORM 0x100

__BEGIN_DECLS
int poll(struct pollfd *entries, nfds_t count, int milliseconds);
__END_DECLS

#endif
