/* This side of the Ethernet driver's rings. */
#include "link.h"
#include <package.h>
#include <string.h>

#if USES_ETHERNET_H
#include <ethernet.h>

_Static_assert(LINK_FRAME_BYTES == sizeof((struct ethernet_slot){0}.bytes), "a frame fills a slot");

static struct ethernet_rings *rings;
static unsigned next_received, next_to_send;
static bool has_unsent;

bool link_exists(void) { return true; }
int link_wait(void) { return ethernet_wait(); }

int link_open(uint8_t mac[6])
{
    if (rings)
        patina_mem_shared_unmap(rings);
    rings = NULL;
    next_received = next_to_send = 0;
    struct ethernet_port port;
    void *address;
    size_t size;
    int error = ethernet_attach(&port);
    if (!error)
        error = patina_mem_shared_map_anon(port.rings, &address, &size);
    if (error)
        return error;
    if (size < sizeof *rings) {
        patina_mem_shared_unmap(address);
        return -EPROTO;
    }
    rings = address;
    memcpy(mac, port.mac, sizeof port.mac);
    return 0;
}

size_t link_receive(void *frame)
{
    struct ethernet_slot *slot = &rings->received[next_received];
    size_t length = __atomic_load_n(&slot->length, __ATOMIC_ACQUIRE);
    if (!length)
        return 0;
    length = ETHERNET_PAD + (length < ETHERNET_MAX_FRAME ? length : ETHERNET_MAX_FRAME);
    memcpy(frame, slot->bytes, length);
    __atomic_store_n(&slot->length, 0, __ATOMIC_RELEASE);
    next_received = (next_received + 1) % ETHERNET_RING_SLOTS;
    return length;
}

static bool has_room(void)
{
    return !__atomic_load_n(&rings->to_send[next_to_send].length, __ATOMIC_ACQUIRE);
}

void *link_next_frame(void)
{
    if (rings && !has_room())
        link_flush();
    return rings && has_room() ? rings->to_send[next_to_send].bytes : NULL;
}

void link_send(size_t length)
{
    __atomic_store_n(&rings->to_send[next_to_send].length, length - ETHERNET_PAD, __ATOMIC_RELEASE);
    next_to_send = (next_to_send + 1) % ETHERNET_RING_SLOTS;
    has_unsent = true;
}

/* If the driver has faulted, the frames are lost as on any wire, and link_wait() finds out. */
void link_flush(void)
{
    if (has_unsent)
        ethernet_send();
    has_unsent = false;
}

#else

bool link_exists(void) { return false; }
int link_wait(void) { return -ENODEV; }
int link_open(uint8_t mac[6] __attribute__((unused))) { return -ENODEV; }
size_t link_receive(void *frame __attribute__((unused))) { return 0; }
void *link_next_frame(void) { return NULL; }
void link_send(size_t length __attribute__((unused))) {}
void link_flush(void) {}

#endif
