/* No call waits, and no buffer or backlog fills, since their sizes differ between the systems. */
#include "sequence.h"
#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <unistd.h>

enum { SLOTS = 7, STEPS = 300, FIRST_PORT = 27011, PORTS = 2, MOST_SENT = 6000, MOST_CONNECTS = 14 };

static struct slot {
    int descriptor, port, peer_port;
    bool is_stream, is_used;
} slots[SLOTS];

static unsigned char bytes[1500];
static const int sizes[] = {1, 1, 2, 9, 100, 1500};
static int sent, connects;

static struct sockaddr *at(int port)
{
    static struct sockaddr_in address;
    address = (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    return (struct sockaddr *)&address;
}

#define AT(port) at(port), sizeof(struct sockaddr_in)

static long close_slot(struct slot *slot)
{
    int result = close(slot->descriptor);
    *slot = (struct slot){.descriptor = -1};
    return result;
}

static long open_slot(struct slot *slot)
{
    slot->is_stream = pick(4);
    slot->descriptor = socket(AF_INET, slot->is_stream ? SOCK_STREAM : SOCK_DGRAM, 0);
    if (slot->descriptor < 0 || !slot->is_stream)
        return slot->descriptor < 0 ? -1 : 0;
    return setsockopt(slot->descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) |
           setsockopt(slot->descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

static long bind_slot(struct slot *slot, int port, bool listens)
{
    int result = slot->is_used ? 0 : bind(slot->descriptor, AT(port));
    if (result == 0 && !slot->is_used)
        slot->port = port;
    return result == 0 && listens && slot->port ? listen(slot->descriptor, MOST_CONNECTS) : result;
}

/* A port that the system picks differs, and is only known to be there. */
static long port_in(int result, const struct sockaddr_in *address)
{
    int port = ntohs(address->sin_port);
    return result < 0 ? result : port >= FIRST_PORT && port < FIRST_PORT + PORTS ? port : 1;
}

static long accept_from(const struct slot *listener)
{
    struct slot *slot = slots;
    while (slot != &slots[SLOTS] && slot->descriptor >= 0)
        slot++;
    if (slot == &slots[SLOTS])
        return 0;
    int flags = fcntl(listener->descriptor, F_GETFL);
    fcntl(listener->descriptor, F_SETFL, flags | O_NONBLOCK);
    *slot = (struct slot){
        .descriptor = accept(listener->descriptor, NULL, NULL), .is_stream = true, .is_used = true};
    int error = errno;
    fcntl(listener->descriptor, F_SETFL, flags);
    if (slot->descriptor < 0)
        *slot = (struct slot){.descriptor = -1};
    errno = error;
    return slot->descriptor < 0 ? -1 : slot - slots;
}

static long connect_slot(struct slot *slot, int port)
{
    if ((slot->is_stream && slot->port) || (slot->is_stream && connects++ >= MOST_CONNECTS))
        return 0;
    int result = connect(slot->descriptor, AT(port));
    slot->is_used = true;
    slot->peer_port = port;
    return result;
}

/* Linux tells a connected socket of a datagram that nobody took. */
static bool would_be_refused(const struct slot *sender)
{
    for (const struct slot *slot = slots; slot != &slots[SLOTS]; slot++) {
        if (!slot->is_stream && slot->port == sender->peer_port &&
            (!slot->peer_port || slot->peer_port == sender->port))
            return false;
    }
    return true;
}

static long send_from(struct slot *slot, int port, size_t size)
{
    bool is_connected_datagram = !slot->is_stream && slot->peer_port;
    if (sent + (int)size > MOST_SENT || (is_connected_datagram && would_be_refused(slot)))
        return 0;
    sent += (int)size;
    fill(bytes, size);
    slot->is_used |= !slot->is_stream;
    if (slot->is_stream || slot->peer_port || size == 2)
        return send(slot->descriptor, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    return sendto(slot->descriptor, bytes, size - 1, MSG_DONTWAIT | MSG_NOSIGNAL, AT(port));
}

static long events_of(const struct slot *slot)
{
    struct pollfd entry = {.fd = slot->descriptor, .events = POLLIN | POLLOUT};
    fd_set readable, writable;
    FD_ZERO(&readable);
    FD_SET(slot->descriptor, &readable);
    writable = readable;
    int ready = poll(&entry, 1, 0) +
                2 * select(slot->descriptor + 1, &readable, &writable, NULL, &(struct timeval){0});
    return 10000 * ready + 1000 * !!(entry.revents & POLLIN) + 100 * !!(entry.revents & POLLOUT) +
           10 * !!(entry.revents & POLLERR) + !!(entry.revents & POLLHUP);
}

static long step(struct slot *slot, unsigned call)
{
    int port = FIRST_PORT + (int)pick(PORTS), value = 0, descriptor = slot->descriptor;
    size_t size = (size_t)ONE_OF(sizes);
    struct sockaddr_in address = {0};
    printf(" %s %d %d", descriptor < 0 ? "closed" : slot->is_stream ? "tcp" : "udp", port, (int)size);
    if (descriptor < 0)
        return open_slot(slot);
    switch (call) {
    case 0:
        return close_slot(slot);
    case 1:
    case 2:
        return bind_slot(slot, port, size > 1);
    case 3:
    case 4:
    case 5:
        return slot->port && slot->is_stream ? accept_from(slot) : connect_slot(slot, port);
    case 6:
    case 7:
    case 8:
        return send_from(slot, port, size);
    case 9:
    case 10:
        return digest(bytes, recv(descriptor, bytes, size, MSG_DONTWAIT | (pick(4) ? 0 : MSG_PEEK)));
    case 11:
        return slot->peer_port || (slot->is_stream && slot->is_used)
                   ? shutdown(descriptor, pick(2) ? SHUT_WR : SHUT_RDWR)
                   : 0;
    case 12:
        return port_in(getpeername(descriptor, (struct sockaddr *)&address, &(socklen_t){sizeof address}),
                       &address);
    case 13:
        getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &value, &(socklen_t){sizeof value});
        errno = value;
        return value ? -1 : 0;
    case 14:
        return slot->port && slot->is_stream ? 0 : ioctl(descriptor, FIONREAD, &value) < 0 ? -1 : value;
    default:
        return events_of(slot);
    }
}

int main(void)
{
    for (uint32_t seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
        state = seed;
        sent = connects = 0;
        for (int slot = 0; slot < SLOTS; slot++)
            slots[slot] = (struct slot){.descriptor = -1};
        for (int count = 0; count < STEPS; count++) {
            unsigned slot = pick(SLOTS), call = pick(18);
            printf("%u.%d call %u of %u", (unsigned)seed, count, call, slot);
            outcome(step(&slots[slot], call));
        }
        for (int slot = 0; slot < SLOTS; slot++)
            close_slot(&slots[slot]);
    }
    return 0;
}
