/* Without a net server no descriptor is a socket, and none can be made. */
#include "descriptor.h"
#include <package.h>

#if !USES_NET_SERVER_H

static int refuse_to_open(void) { return with_errno(-ENOSYS); }

static int refuse_descriptor(int number)
{
    return with_errno(patina_posix_look_up(number, &(struct descriptor){0}) < 0 ? -EBADF : -ENOTSOCK);
}

int unserved_socket(void) __asm__("socket") __attribute__((alias("refuse_to_open")));

/* Each takes the descriptor first, and returns a word. */
#define REFUSED(name) int unserved_##name(int) __asm__(#name) __attribute__((alias("refuse_descriptor")));

/* clang-format off */
REFUSED(bind) REFUSED(listen) REFUSED(accept) REFUSED(accept4) REFUSED(connect) REFUSED(shutdown)
REFUSED(send) REFUSED(sendto) REFUSED(recv) REFUSED(recvfrom)
REFUSED(getsockname) REFUSED(getpeername) REFUSED(getsockopt) REFUSED(setsockopt)
/* clang-format on */

#endif
