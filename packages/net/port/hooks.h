/* Where lwIP asks before it takes a packet. */
#ifndef NET_HOOKS_H
#define NET_HOOKS_H

#include <lwip/err.h>

struct netif;
struct pbuf;
struct tcp_hdr;
struct tcp_pcb;

/* Frees the packet, and gives 1, if it came from the wire and claims to be from this host. */
int interface_drop_forgery(struct pbuf *packet, const struct netif *from);
err_t listener_admit(struct tcp_pcb *pcb, const struct tcp_hdr *header);
err_t stream_admit(struct tcp_pcb *pcb, const struct tcp_hdr *header, const struct pbuf *data);

#define LWIP_HOOK_IP4_INPUT(packet, from) interface_drop_forgery(packet, from)
#define LWIP_HOOK_TCP_INPACKET_PCB(pcb, header, length, first_length, rest, data)                            \
    ((pcb)->state > SYN_RCVD ? stream_admit(pcb, header, data) : listener_admit(pcb, header))
#define LWIP_HOOK_TCP_ISN(...) stack_random()

#endif
