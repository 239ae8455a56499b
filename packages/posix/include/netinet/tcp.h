#ifndef PATINA_POSIX_NETINET_TCP_H
#define PATINA_POSIX_NETINET_TCP_H

#include <netinet/in.h>

#define TCP_NODELAY   1
#define TCP_KEEPIDLE  4
#define TCP_KEEPINTVL 5
#define TCP_KEEPCNT   6

#endif
