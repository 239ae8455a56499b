/* lwIP's settings. Each pool is large enough for all clients to do their worst at once. */
#ifndef NET_LWIPOPTS_H
#define NET_LWIPOPTS_H

#include <package.h>

/* Of each client: connections whose handshake is under way, and which have no buffers yet. */
#define HALF_OPEN_EACH 16
#define HALF_OPEN      (HALF_OPEN_EACH * PACKAGE_CLIENT_COUNT)
#define SOCKETS        (ACCESS_SOCKETS_TOTAL + ACCESS_BACKLOG_TOTAL)

/* One mutex guards it all. */
#define NO_SYS               1
#define SYS_LIGHTWEIGHT_PROT 0
#define LWIP_NETCONN         0
#define LWIP_SOCKET          0
#define LWIP_STATS           0
#define LWIP_HOOK_FILENAME   "hooks.h"

#define MEM_ALIGNMENT         4
#define MEM_USE_POOLS         1
#define MEMP_USE_CUSTOM_POOLS 1
#define LWIP_CHKSUM_ALGORITHM 3
#define ETH_PAD_SIZE          2

#define LWIP_NETIF_LOOPBACK        1
#define LWIP_NETIF_STATUS_CALLBACK 1
#define LWIP_DHCP                  1
#define DHCP_DOES_ARP_CHECK        0 /* It would add a second to each restart. */
#define SO_REUSE                   1
#define IP_SOF_BROADCAST           1

#define ARP_TABLE_SIZE     16
#define ARP_QUEUEING       1
#define MEMP_NUM_ARP_QUEUE 6

/* Received frames are copied out at once, unless they are fragments, or echoes that wait for ARP. */
#define IP_REASS_MAX_PBUFS 4
#define MEMP_NUM_REASSDATA 4
#define IP_REASS_MAXAGE    3
#define PBUF_POOL_SIZE     (IP_REASS_MAX_PBUFS + 2)
#define PBUF_POOL_BUFSIZE  1516

#define LWIP_DNS         1
#define DNS_TABLE_SIZE   (PACKAGE_CLIENT_COUNT + 1)
#define MEMP_NUM_UDP_PCB (ACCESS_SOCKETS_TOTAL + DNS_TABLE_SIZE + 1)

/* Data stays in its socket's own buffers. lwIP keeps only headers, and references to that data. */
#define TCP_MSS                        1460
#define TCP_WND                        OPTION_BUFFER
#define TCP_SND_BUF                    OPTION_BUFFER
#define TCP_SND_QUEUELEN               (OPTION_BUFFER / 256)
#define TCP_OVERSIZE                   0
#define TCP_QUEUE_OOSEQ                0 /* A peer could otherwise make it hold on to frames. */
#define LWIP_TCP_KEEPALIVE             1
#define LWIP_TCP_PCB_NUM_EXT_ARGS      1
#define LWIP_DISABLE_TCP_SANITY_CHECKS 1 /* They expect received data to wait in the pool. */

/* A segment with data takes two entries of the queue. A FIN and a split segment may go beyond it. */
#define MEMP_NUM_TCP_SEG        (SOCKETS * (TCP_SND_QUEUELEN / 2 + 3) + HALF_OPEN + 1)
#define MEMP_NUM_PBUF           (SOCKETS * TCP_SND_QUEUELEN + MEMP_NUM_ARP_QUEUE + 2)
#define MEMP_NUM_TCP_PCB_LISTEN (ACCESS_SOCKETS_TOTAL + 1)
/* Those in TIME-WAIT fill the rest, and give way. */
#define MEMP_NUM_TCP_PCB (SOCKETS + HALF_OPEN + 1)

#endif
