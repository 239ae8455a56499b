/* What the script lets each client do. */
#ifndef NET_RIGHTS_H
#define NET_RIGHTS_H

#include <net_server.h>

void rights_read(void);
/* Port 0 stands for one that the system picks. */
bool rights_may_listen(unsigned client, uint16_t port);
bool rights_may_reach(unsigned client, struct net_endpoint target);
bool rights_may_resolve(unsigned client);
/* A random one that no client was given to listen on. */
uint16_t rights_pick_port(void);

#endif
