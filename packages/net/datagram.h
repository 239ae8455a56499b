/* UDP sockets. */
#ifndef NET_DATAGRAM_H
#define NET_DATAGRAM_H

#include "socket.h"

int datagram_open(struct socket *socket);
int datagram_connect(struct socket *socket, struct net_endpoint target, unsigned flags);
int datagram_send(struct socket *socket, unsigned flags, struct net_endpoint target, const void *bytes,
                  size_t size);
int datagram_receive(struct socket *socket, unsigned flags, struct net_endpoint *sender, void *bytes,
                     size_t size);
/* 0 if none is waiting. */
size_t datagram_next_size(const struct socket *socket);
void datagram_close(struct socket *socket);

#endif
