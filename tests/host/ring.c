/* The ring: against a plain queue when both ends are honest, and then with a peer that writes any
 * shared byte between any two steps. The ring and the buffers are allocated to the byte, so the
 * sanitizer sees an access that leaves them. */
#include "property.h"
#include <ringbuf/ring.h>
#include <string.h>

#define SIZE_LIMIT  21
#define DEPTH_LIMIT 7

static struct ring *ring;
static struct ring_end ends[2];
static uint32_t message_size, depth;
static bool peer_is_hostile;
static unsigned refusals, hostile_transfers;

static struct message {
    uint32_t length;
    uint8_t bytes[SIZE_LIMIT + 1];
} queued[DEPTH_LIMIT];
static uint32_t queued_count;

static void attach(enum ring_role role) { ring_attach(&ends[role], ring, role, message_size, depth); }

static void let_peer_write(void)
{
    while (peer_is_hostile && one_in(3)) {
        size_t bytes = one_in(2) ? sizeof *ring : ring_bytes(message_size, depth);
        uint32_t nearly_valid[] = {0, 0, below(2 * depth + 2), message_size + below(2),
                                   -below(2 * depth + 2)};
        uint32_t word = one_in(8) ? any32() : nearly_valid[below(COUNT_OF(nearly_valid))];
        if (one_in(4))
            ((uint8_t *)ring)[below(bytes)] = (uint8_t)any32();
        else
            ((uint32_t *)ring)[below(bytes / 4)] = word;
    }
}

static int send(const struct message *message, bool *tells)
{
    struct ring_end *end = &ends[RING_SENDER];
    int error = ring_reserve(end, message->length);
    if (error)
        return error;
    let_peer_write();
    ring_slot(end)->length = message->length;
    memcpy(ring_slot(end)->bytes, message->bytes, message->length);
    let_peer_write();
    *tells = ring_advance(end, RING_SENDER);
    return 0;
}

static int receive(uint8_t *buffer, size_t capacity, bool *tells)
{
    struct ring_end *end = &ends[RING_RECEIVER];
    int length = ring_peek(end, capacity);
    if (length < 0)
        return length;
    let_peer_write();
    memcpy(buffer, ring_slot(end)->bytes, (size_t)length);
    *tells = ring_advance(end, RING_RECEIVER);
    return length;
}

static void check_hostile_result(int result, int most)
{
    CHECK(result <= most);
    CHECK(result >= 0 || result == -EAGAIN || result == -EPIPE || result == -EMSGSIZE || result == -EPROTO);
    refusals += result == -EPROTO;
    hostile_transfers += result >= 0;
}

static void try_sending(void)
{
    struct message message = {.length = below(message_size + 2)};
    for (uint32_t i = 0; i < message.length; i++)
        message.bytes[i] = (uint8_t)any32();
    bool tells = false, ready = ring_is_ready(&ends[RING_SENDER], RING_SENDER);
    int result = send(&message, &tells);
    if (peer_is_hostile) {
        check_hostile_result(result, 0);
        return;
    }
    const struct ring_side *peer = &ring->sides[RING_RECEIVER];
    int state = peer->closed ? -EPIPE : queued_count == depth ? -EAGAIN : 0;
    CHECK(result == (message.length > message_size ? -EMSGSIZE : state));
    CHECK(ready == (state != -EAGAIN));
    CHECK(tells == (result == 0 && peer->listening && queued_count == 0));
    if (result == 0)
        queued[queued_count++] = message;
}

static void check_received(const uint8_t *buffer, size_t capacity, int result, bool tells)
{
    const struct ring_side *peer = &ring->sides[RING_SENDER];
    if (queued_count == 0)
        CHECK(result == (peer->closed ? -EPIPE : -EAGAIN));
    else
        CHECK(result == (queued[0].length > capacity ? -EMSGSIZE : (int)queued[0].length));
    CHECK(tells == (result >= 0 && peer->listening && queued_count == depth));
    if (result < 0)
        return;
    CHECK(memcmp(buffer, queued[0].bytes, (size_t)result) == 0);
    memmove(queued, queued + 1, --queued_count * sizeof *queued);
}

static void try_receiving(void)
{
    size_t capacity = below(message_size + 9);
    uint8_t *buffer = malloc(capacity);
    bool tells = false;
    int result = receive(buffer, capacity, &tells);
    if (peer_is_hostile)
        check_hostile_result(result, (int)(capacity < message_size ? capacity : message_size));
    else
        check_received(buffer, capacity, result, tells);
    free(buffer);
}

static void play(int steps)
{
    while (steps-- > 0) {
        enum ring_role role = one_in(2) ? RING_SENDER : RING_RECEIVER;
        let_peer_write();
        if (one_in(30))
            attach(role);
        if (one_in(5))
            ring->sides[role] = (struct ring_side){ring->sides[role].position, below(2), one_in(8), 0};
        if (role == RING_SENDER)
            try_sending();
        else
            try_receiving();
        CHECK(ends[role].position < 2 * depth);
    }
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    for (int round = 0; round < 400; round++) {
        message_size = below(SIZE_LIMIT + 1);
        depth = 1 + below(DEPTH_LIMIT);
        ring = calloc(1, ring_bytes(message_size, depth));
        queued_count = 0;
        peer_is_hostile = false;
        attach(RING_SENDER);
        attach(RING_RECEIVER);
        play(200);
        peer_is_hostile = true;
        play(200);
        free(ring);
    }
    CHECK(refusals > 1000 && hostile_transfers > 1000);
}
