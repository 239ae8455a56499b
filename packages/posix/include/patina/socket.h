/* A socket among the sources of an event handler. */
#ifndef PATINA_SOCKET_H
#define PATINA_SOCKET_H

#include <patina/event.h>
#include <sys/cdefs.h>

__BEGIN_DECLS
/* The source fires when the socket is readable or has failed, and when it gains room that a call has lacked.
 * It lasts until the socket is closed, and takes one of `limits.channels` and a page of `memory`. Returns 0,
 * -EBADF, -ENOTSOCK or -ENOMEM. */
int patina_socket_source(int descriptor, patina_source_t *source);
__END_DECLS

#endif
