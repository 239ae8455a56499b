/* TCP sockets that listen. */
#ifndef NET_LISTENER_H
#define NET_LISTENER_H

#include "socket.h"

int listener_start(struct socket *socket, int backlog);
int listener_accept(struct socket *listener, unsigned flags, struct socket **accepted);
/* Resets the connections that it has not given out. */
void listener_stop(struct socket *listener);

#endif
