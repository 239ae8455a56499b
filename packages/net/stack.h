/* lwIP runs on whichever thread holds the stack's mutex: a client's, the receiver's or the timers'. That
 * mutex also guards all of this component's own state. */
#ifndef NET_STACK_H
#define NET_STACK_H

#include <lwip/err.h>
#include <lwip/ip_addr.h>
#include <net_server.h>
#include <patina/blockpoint.h>

int stack_start(void);
void stack_lock(void);
/* First delivers what the holder has sent, so that it pays for that. Passes the result through. */
int stack_unlock(int result);
/* Lets go of the mutex until there is a wake-up, or perhaps none. */
int stack_wait(patina_blockpoint_t *blockpoint, patina_time_t deadline);
int stack_run_thread(int (*entry)(void *));
/* From lwIP's errors to the C library's. */
int stack_result(err_t error);

static inline ip_addr_t to_lwip(uint32_t address) { return (ip_addr_t){lwip_htonl(address)}; }
static inline uint32_t from_lwip(const ip_addr_t *address) { return lwip_ntohl(address->addr); }

#endif
