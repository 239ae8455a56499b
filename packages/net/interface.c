#include "interface.h"
#include "hooks.h"
#include "link.h"
#include <lwip/dhcp.h>
#include <lwip/dns.h>
#include <lwip/etharp.h>
#include <lwip/priv/tcp_priv.h>
#include <netif/ethernet.h>
#include <stdlib.h>
#include <string.h>

/* How many frames the receiver takes before clients get the mutex, and equals the CPU. */
#define BATCH          8
#define START_PATIENCE PATINA_MS(10000)
#define RETRY_INTERVAL PATINA_MS(100)

static struct netif wire;
static bool was_congested;
static patina_blockpoint_t came_up;
static patina_time_t starts_until; /* 0 once it has started */

bool interface_is_own(uint32_t address)
{
    return address == IPADDR_LOOPBACK || (address && address == from_lwip(&wire.ip_addr));
}

int interface_drop_forgery(struct pbuf *packet, const struct netif *from)
{
    if (from != &wire)
        return 0;
    uint32_t source = lwip_ntohl(((const struct ip_hdr *)packet->payload)->src.addr);
    bool is_forged = source >> IP_CLASSA_NSHIFT == IP_LOOPBACKNET || interface_is_own(source);
    if (is_forged)
        pbuf_free(packet);
    return is_forged;
}

int interface_await_start(void)
{
    int error = 0;
    while (starts_until && !error)
        error = stack_wait(&came_up, starts_until);
    if (error == -ETIMEDOUT)
        starts_until = 0;
    return error == -ETIMEDOUT ? 0 : error;
}

static void note_status(struct netif *unused)
{
    static uint32_t told;
    (void)unused;
    uint32_t address = from_lwip(&wire.ip_addr);
    if (!address || !netif_is_link_up(&wire))
        return;
    if (address != told)
        patina_log(PATINA_LOG_INFO, "the address is %s", ipaddr_ntoa(&wire.ip_addr));
    told = address;
    starts_until = 0;
    patina_blockpoint_wake_all(&came_up);
}

static void set_link(bool is_up)
{
    if (is_up == netif_is_link_up(&wire))
        return;
    patina_log(is_up ? PATINA_LOG_INFO : PATINA_LOG_WARNING, "the link is %s", is_up ? "up" : "down");
    if (is_up)
        netif_set_link_up(&wire);
    else
        netif_set_link_down(&wire);
    note_status(&wire);
}

static err_t send_frame(struct netif *unused, struct pbuf *packet)
{
    (void)unused;
    if (packet->tot_len > LINK_FRAME_BYTES)
        return ERR_VAL;
    uint8_t *frame = link_next_frame();
    was_congested |= !frame;
    if (!frame)
        return ERR_MEM;
    for (const struct pbuf *part = packet; part; frame += part->len, part = part->next)
        memcpy(frame, part->payload, part->len);
    link_send(packet->tot_len);
    return ERR_OK;
}

static bool receive_frame(void)
{
    struct pbuf *packet = pbuf_alloc(PBUF_RAW, LINK_FRAME_BYTES, PBUF_POOL);
    if (!packet) { /* Fragments cannot fill the pool, so it is answers to hosts that do not answer ARP. */
        etharp_cleanup_netif(&wire);
        return true;
    }
    size_t length = link_receive(packet->payload);
    if (length <= SIZEOF_ETH_HDR) {
        pbuf_free(packet);
        return length > 0;
    }
    pbuf_realloc(packet, length);
    ethernet_input(packet, &wire);
    return true;
}

/* Until the driver faults. */
static void receive_frames(void)
{
    for (int link; (link = link_wait()) >= 0;) {
        stack_lock();
        set_link(link);
        int count = 0;
        while (count < BATCH && receive_frame())
            count++;
        if (was_congested) {
            was_congested = false;
            tcp_txnow();
        }
        stack_unlock(0);
        if (count == BATCH)
            patina_thread_yield();
    }
}

/* The link stays up while a driver restarts. */
static int serve_driver(void *unused)
{
    (void)unused;
    for (int error = 0; error != -ECANCELED;) {
        patina_time_t opened = patina_time_current();
        stack_lock();
        error = link_open(wire.hwaddr);
        if (error)
            set_link(false);
        stack_unlock(0);
        if (!error)
            receive_frames();
        error = patina_thread_sleep_until(opened + (error ? RETRY_INTERVAL : PATINA_MS(1)));
    }
    return 1;
}

static err_t describe(struct netif *netif)
{
    netif->output = etharp_output;
    netif->linkoutput = send_frame;
    netif->mtu = LINK_FRAME_BYTES - SIZEOF_ETH_HDR;
    netif->hwaddr_len = ETH_HWADDR_LEN;
    netif->flags = NETIF_FLAG_BROADCAST | NETIF_FLAG_ETHARP | NETIF_FLAG_ETHERNET;
    return ERR_OK;
}

/* The composer has checked the options' forms. An empty one gives 0.0.0.0. */
static ip_addr_t address_in(const char *option)
{
    char text[IP4ADDR_STRLEN_MAX] = {0};
    ip_addr_t address = {0};
    ipaddr_aton(memcpy(text, option, strcspn(option, "/")), &address);
    return address;
}

static int take_address(void)
{
    const char *prefix = strchr(OPTION_ADDRESS, '/');
    if (!prefix)
        return stack_result(dhcp_start(&wire));
    ip_addr_t own = address_in(OPTION_ADDRESS), router = address_in(OPTION_GATEWAY),
              dns = address_in(OPTION_DNS);
    ip_addr_t mask = to_lwip(UINT32_MAX << (32 - strtoul(prefix + 1, NULL, 10)));
    netif_set_addr(&wire, &own, &mask, &router);
    dns_setserver(0, &dns);
    return 0;
}

int interface_start(void)
{
    if (!link_exists())
        return 0;
    starts_until = patina_time_current() + START_PATIENCE;
    netif_set_default(netif_add_noaddr(&wire, NULL, describe, ethernet_input));
    netif_set_up(&wire);
    netif_set_status_callback(&wire, note_status);
    int error = patina_blockpoint_create(&came_up);
    if (!error)
        error = take_address();
    return error ? error : stack_run_thread(serve_driver);
}
