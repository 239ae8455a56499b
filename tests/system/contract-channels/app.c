#include "../check.h"
#include "peer.h"

#define LARGE 5000

static patina_channel_t channel;
static patina_endpoint_t out, inbox;
static uint8_t message[LARGE + 1];

static int send(size_t length, patina_time_t deadline)
{
    for (size_t i = 0; i < length; i++)
        message[i] = pattern(length, i);
    return deadline ? patina_channel_send_until(&out, message, length, deadline)
                    : patina_channel_send(&out, message, length);
}

static int send_patiently(void *unused) { return send(9, PATINA_FOREVER); }
static int receive_patiently(void *unused)
{
    return patina_channel_recv_until(&inbox, message, 8, PATINA_FOREVER);
}

static void names_are_checked(void)
{
    EQUAL(patina_channel_create(&channel, "nonesuch", 8, 1), -ENOENT);
    EQUAL(patina_channel_create(&channel, "foreign", 8, 1), -EPERM);
    EQUAL(patina_channel_retrieve_send(&out, "nonesuch"), -ENOENT);
    EQUAL(patina_channel_retrieve_send(&out, "foreign"), -EPERM);
    EQUAL(patina_channel_retrieve_recv(&inbox, "ring"), -EPERM);
    EQUAL(patina_channel_create(&channel, NULL, 8, 0), -EINVAL);
    EQUAL(patina_channel_create(&channel, NULL, 1 << 20, 1), -ENOMEM);
    EQUAL(patina_channel_create(&channel, NULL, SIZE_MAX, SIZE_MAX), -ENOMEM);
    EQUAL(patina_channel_create(&channel, NULL, 0, 1u << 30), -ENOMEM);
}

static void named_channel_lives(const char *name)
{
    size_t memory = patina_mem_available();
    EQUAL(patina_channel_retrieve_send(&out, name), -ENOENT);
    EQUAL(peer_retrieve(name), -ENOENT);
    OK(patina_channel_create(&channel, name, LARGE, 2));
    CHECK(patina_mem_available() <= memory - 2 * LARGE);
    EQUAL(patina_channel_create(&(patina_channel_t){0}, name, 8, 1), -EEXIST);
    OK(patina_channel_retrieve_send(&out, name));
    EQUAL(patina_channel_retrieve_send(&(patina_endpoint_t){0}, name), -EBUSY);
    EQUAL(patina_channel_get_recv(&inbox, channel), -EPERM);
    EQUAL(patina_channel_recv(&out, message, 1), -EBADF);
    OK(send(3, 0));
    OK(peer_retrieve(name));
    EQUAL(peer_receive(3), 3);

    static const size_t lengths[] = {0, 1, 1023, 1024, 1025, 2048, 2049, 4096, LARGE};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        OK(send(lengths[i], 0));
        OK(send(LARGE - lengths[i], 1));
        EQUAL(send(lengths[i], 0), -EAGAIN);
        if (lengths[i] > 0)
            EQUAL(peer_receive(lengths[i] - 1), -EMSGSIZE);
        EQUAL(peer_receive(lengths[i]), lengths[i]);
        EQUAL(peer_receive(8192), LARGE - lengths[i]);
    }
    EQUAL(send(LARGE + 1, 0), -EMSGSIZE);
    EQUAL(send(LARGE + 1, PATINA_FOREVER), -EMSGSIZE);
    EQUAL(peer_receive(8), -EAGAIN);

    OK(send(7, 0));
    OK(send(8, 0));
    EQUAL(send(9, in(PATINA_US(50))), -ETIMEDOUT);
    patina_thread_t sender = start(send_patiently, NULL, 20);
    EQUAL(peer_receive(9), 7);
    OK(join(sender));
    sender = start(send_patiently, NULL, 20);
    OK(peer_close());
    EQUAL(join(sender), -EPIPE);
    OK(peer_retrieve(name));
    EQUAL(peer_receive(9), 8);
    OK(send(10, 0));

    sender = start(send_patiently, NULL, 20);
    OK(patina_channel_destroy(channel));
    EQUAL(patina_channel_destroy(channel), -EBADF);
    patina_endpoint_t copy = out;
    OK(patina_channel_close(&out));
    EQUAL(join(sender), -EIDRM);
    EQUAL(patina_channel_send(&copy, message, 1), -EBADF);
    EQUAL(patina_channel_send_until(&copy, message, 1, 0), -EBADF);
    EQUAL(patina_channel_close(&copy), -EBADF);
    EQUAL(patina_channel_retrieve_send(&out, name), -ENOENT);
    EQUAL(patina_mem_available(), memory);
    EQUAL(peer_receive(10), 9);
    EQUAL(peer_receive(10), 10);
    EQUAL(peer_receive(10), -EPIPE);
    OK(peer_close());
}

static void ends_fire(const char *name)
{
    patina_event_t handler;
    patina_notice_t notice;
    OK(patina_event_create(&handler));
    OK(patina_channel_create(&channel, name, 8, 1));
    OK(patina_channel_retrieve_send(&out, name));
    OK(peer_retrieve(name));
    OK(patina_event_add(handler, out.source, 1));
    OK(patina_event_poll(handler, &notice));
    OK(send(1, 0));
    EQUAL(patina_event_poll(handler, &notice), -EAGAIN);
    EQUAL(peer_receive(8), 1);
    OK(patina_event_poll(handler, &notice));
    OK(peer_close());
    OK(patina_event_poll(handler, &notice));
    OK(peer_retrieve(name));
    OK(peer_close());
    OK(patina_channel_close(&out));
    EQUAL(patina_event_poll(handler, &notice), -EAGAIN);
    OK(patina_channel_destroy(channel));
    OK(patina_event_delete(handler));
}

static void unnamed_channel_is_shared(void)
{
    patina_component_t peer;
    patina_channel_t second;
    OK(patina_component_find(&peer, "peer"));
    OK(patina_channel_create(&channel, NULL, 8, 1));
    OK(patina_channel_create(&second, NULL, 0, 1));
    EQUAL(patina_channel_create(&(patina_channel_t){0}, NULL, 8, 1), -ENOMEM);
    OK(patina_channel_destroy(second));
    EQUAL(patina_channel_get_send(&out, second), -EBADF);
    EQUAL(patina_channel_get_recv(&inbox, second), -EBADF);
    EQUAL(patina_channel_share(second, peer, 4), -EBADF);

    EQUAL(peer_get(channel.id, PATINA_RECV), -EBADF);
    EQUAL(patina_channel_share(channel, peer, 4), -EINVAL);
    EQUAL(patina_channel_share(channel, (patina_component_t){0}, PATINA_RECV), -EBADF);
    OK(patina_channel_share(channel, peer, PATINA_RECV));
    EQUAL(peer_get(channel.id, PATINA_SEND), -EPERM);
    EQUAL(peer_destroy(channel.id), -EPERM);
    EQUAL(peer_share_back(channel.id), -EPERM);
    OK(peer_get(channel.id, PATINA_RECV));
    EQUAL(patina_channel_get_recv(&inbox, channel), -EBUSY);
    OK(peer_close());

    OK(patina_channel_get_recv(&inbox, channel));
    EQUAL(patina_channel_recv_until(&inbox, message, 8, in(PATINA_US(20))), -ETIMEDOUT);
    OK(patina_channel_get_send(&out, channel));
    patina_thread_t receiver = start(receive_patiently, NULL, 20);
    OK(patina_channel_close(&out));
    EQUAL(join(receiver), -EPIPE);
    OK(patina_channel_get_send(&out, channel));
    receiver = start(receive_patiently, NULL, 20);
    OK(patina_channel_close(&inbox));
    EQUAL(join(receiver), -EIDRM);
    EQUAL(patina_channel_recv_until(&inbox, message, 8, 0), -EBADF);
    OK(patina_channel_close(&out));
    OK(patina_channel_destroy(channel));
}

static void corruption_is_reported(void)
{
    OK(patina_channel_create(&channel, "ring", 8, 2));
    OK(patina_channel_retrieve_send(&out, "ring"));
    OK(peer_scribble());
    EQUAL(peer_receive(8), -EPROTO);
    OK(patina_channel_close(&out));
    OK(peer_close());

    OK(patina_channel_retrieve_send(&out, "ring"));
    OK(peer_scribble());
    EQUAL(send(1, 0), -EPROTO);
    EQUAL(send(1, PATINA_FOREVER), -EPROTO);
}

int main(void)
{
    names_are_checked();
    named_channel_lives("ring");
    named_channel_lives("queue");
    ends_fire("ring");
    ends_fire("queue");
    unnamed_channel_is_shared();
    if (HAS_MMU) /* Else the peer cannot guess the ring's address. The hostile component knows it. */
        corruption_is_reported();
    return passed();
}
