/* A socket's own address and port. */
#ifndef NET_BINDING_H
#define NET_BINDING_H

#include "socket.h"

/* With port 0 it picks one. */
int binding_make(struct socket *socket, struct net_endpoint wanted);
/* Picks a port if it has none, and gives it a pcb again if it has lost that. */
int binding_ensure(struct socket *socket);
/* Anyone may reach it there. */
bool binding_is_public(const struct socket *socket);
/* Checks the right unless it is an answer, and waits for the network to start if the flags allow. */
int binding_check_target(struct socket *socket, struct net_endpoint *target, unsigned flags);

#endif
