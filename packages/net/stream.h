/* TCP connections. */
#ifndef NET_STREAM_H
#define NET_STREAM_H

#include "socket.h"

int stream_connect(struct socket *socket, struct net_endpoint target, unsigned flags);
/* Takes over a connection that a peer has made. */
void stream_adopt(struct socket *socket, struct tcp_pcb *tcp);
int stream_send(struct socket *socket, unsigned flags, const void *bytes, size_t size);
int stream_receive(struct socket *socket, unsigned flags, void *bytes, size_t size);
void stream_close(struct socket *socket, bool resets);

#endif
