/* An Ethernet port, for one client. Frames cross in two rings in a region that the driver shares.
 *
 * The driver has no thread. The client's own wait in it takes the interrupt, so whoever wants the frames
 * pays for them, and a flood costs nothing that the client's priority and budget do not allow. */
#ifndef ETHERNET_H
#define ETHERNET_H

#include <patina.h>

#define ETHERNET_MAX_FRAME 1514 /* without its checksum */
/* Bytes before each frame, which align the packet in it. */
#define ETHERNET_PAD        2
#define ETHERNET_RING_SLOTS 8

/* A slot is its producer's while `length` is 0, and else its consumer's. Each side goes round from slot 0. */
struct ethernet_slot {
    uint32_t length; /* of the frame alone */
    uint8_t bytes[ETHERNET_PAD + ETHERNET_MAX_FRAME];
};

struct ethernet_rings {
    struct ethernet_slot received[ETHERNET_RING_SLOTS], to_send[ETHERNET_RING_SLOTS];
};

struct ethernet_port {
    patina_region_t rings;
    uint8_t mac[6];
};

/* Empties the rings. The other calls give -ENOTCONN until then, and again once the driver has restarted. */
int ethernet_attach(PATINA_OUT struct ethernet_port *port);
/* Passes on as many frames as the controller takes. ethernet_wait() passes on the rest. */
int ethernet_send(void);
/* Waits until frames have arrived, a full controller has taken more, or the link has changed. Returns 1 if
 * the link is up, and else 0. */
int ethernet_wait(void);

#endif
