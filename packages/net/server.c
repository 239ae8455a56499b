/* The served functions. Each finds the caller's own socket, and runs under the stack's mutex. */
#include "binding.h"
#include "datagram.h"
#include "interface.h"
#include "listener.h"
#include "rights.h"
#include "stream.h"

static struct client *caller(void) { return client_of(patina_component_caller()); }

/* It holds the mutex even if it fails. */
static int enter(uint64_t id, struct socket **socket)
{
    stack_lock();
    return socket_look_up(caller(), id, socket);
}

/* The client has silenced the bell for this call. */
static int leave(struct socket *socket, int result)
{
    if (socket)
        socket_ring_if_ready(socket);
    return stack_unlock(result);
}

static void close_socket(struct socket *socket)
{
    if (socket->phase == LISTENING)
        listener_stop(socket);
    if (socket->is_stream)
        stream_close(socket, socket->options[NET_RESET_ON_CLOSE]);
    else
        datagram_close(socket);
}

/* Below its limit, only the client's own closed sockets can be in the way, and they go in time. */
int net_server_open(bool is_stream, uint64_t *id)
{
    struct client *client = caller();
    struct socket *socket = NULL;
    int error = 0;
    stack_lock();
    while (!error && !socket) {
        if (client_count(client, HELD_BY_CLIENT) >= client->most_held)
            return stack_unlock(-EMFILE);
        socket = socket_find_place(client);
        error = socket ? 0 : stack_wait(&client->changed, PATINA_FOREVER);
    }
    if (error)
        return stack_unlock(error);
    socket_take_place(socket, HELD_BY_CLIENT, is_stream);
    *id = socket->id;
    error = is_stream ? 0 : datagram_open(socket);
    if (error)
        close_socket(socket);
    return stack_unlock(error);
}

int net_server_close(uint64_t id)
{
    struct socket *socket;
    int error = enter(id, &socket);
    if (!error)
        close_socket(socket);
    return stack_unlock(error);
}

int net_server_bind(uint64_t id, uint32_t address, uint16_t port)
{
    struct socket *socket;
    int error = enter(id, &socket);
    if (!error && port && !rights_may_listen(socket->client->index, port))
        error = -EACCES;
    if (!error && socket->local.port)
        error = -EINVAL;
    return stack_unlock(error ? error : binding_make(socket, (struct net_endpoint){address, port}));
}

int net_server_listen(uint64_t id, int backlog)
{
    struct socket *socket;
    int error = enter(id, &socket);
    return stack_unlock(error ? error : socket->is_stream ? listener_start(socket, backlog) : -EOPNOTSUPP);
}

int net_server_accept(uint64_t id, unsigned flags, uint64_t *accepted_id, struct net_endpoint *peer)
{
    struct socket *socket = NULL, *accepted;
    int error = enter(id, &socket);
    if (!error)
        error = socket->is_stream ? listener_accept(socket, flags, &accepted) : -EOPNOTSUPP;
    if (!error) {
        *accepted_id = accepted->id;
        *peer = accepted->peer;
    }
    return leave(socket, error);
}

int net_server_connect(uint64_t id, unsigned flags, uint32_t address, uint16_t port)
{
    struct socket *socket = NULL;
    struct net_endpoint target = {address, port};
    int error = enter(id, &socket);
    if (!error)
        error = socket->is_stream ? stream_connect(socket, target, flags)
                                  : datagram_connect(socket, target, flags);
    return leave(socket, error);
}

int net_server_send(uint64_t id, unsigned flags, uint32_t address, uint16_t port, const void *bytes,
                    size_t size)
{
    struct socket *socket = NULL;
    int result = enter(id, &socket);
    if (!result)
        result = socket->is_stream
                     ? stream_send(socket, flags, bytes, size)
                     : datagram_send(socket, flags, (struct net_endpoint){address, port}, bytes, size);
    return leave(socket, result);
}

int net_server_receive(uint64_t id, unsigned flags, struct net_endpoint *sender, void *bytes, size_t size)
{
    struct socket *socket = NULL;
    int result = enter(id, &socket);
    if (!result)
        result = socket->is_stream ? stream_receive(socket, flags, bytes, size)
                                   : datagram_receive(socket, flags, sender, bytes, size);
    return leave(socket, result);
}

static bool is_connected(const struct socket *socket)
{
    return socket->phase == CONNECTED && (!socket->is_stream || socket->tcp->state != TIME_WAIT);
}

/* As on Linux, it takes effect even where it fails, and so ends another thread's wait. */
static int shut_down(struct socket *socket, bool ends_reading, bool ends_writing)
{
    int error = is_connected(socket) ? 0 : -ENOTCONN;
    if (socket->phase == CONNECTING) {
        tcp_abort(socket->tcp);
        socket->error = -ECONNRESET;
        return 0;
    }
    if (!error && socket->is_stream && ends_writing)
        tcp_shutdown(socket->tcp, false, true); /* It refuses a second time. */
    socket->has_ended_reading |= ends_reading;
    socket->has_ended_writing |= ends_writing;
    socket_changed(socket);
    return error;
}

int net_server_shutdown(uint64_t id, bool ends_reading, bool ends_writing)
{
    struct socket *socket;
    int error = enter(id, &socket);
    if (!error && socket->phase != LISTENING)
        error = shut_down(socket, ends_reading, ends_writing);
    else if (!error && ends_reading)
        listener_stop(socket);
    return stack_unlock(error);
}

int net_server_get_name(uint64_t id, bool of_peer, struct net_endpoint *name)
{
    struct socket *socket;
    int error = enter(id, &socket);
    if (error)
        return stack_unlock(error);
    *name = of_peer ? socket->peer : socket->local;
    if (!of_peer && !name->address && is_connected(socket)) {
        ip_addr_t peer = to_lwip(socket->peer.address);
        const struct netif *route = ip4_route(&peer);
        name->address = route ? from_lwip(&route->ip_addr) : 0;
    }
    return leave(socket, of_peer && !is_connected(socket) ? -ENOTCONN : 0);
}

static bool is_in_range(unsigned option, int64_t value)
{
    switch (option) {
    case NET_RECEIVE_TIMEOUT:
    case NET_SEND_TIMEOUT:
        return value >= 0;
    case NET_KEEP_IDLE:
    case NET_KEEP_INTERVAL:
        return value >= 1 && value <= INT16_MAX;
    case NET_KEEP_COUNT:
        return value >= 1 && value <= INT8_MAX;
    case NET_TIME_TO_LIVE:
        return value >= 1 && value <= UINT8_MAX;
    default:
        return option < NET_SETTABLE_OPTIONS && (value == 0 || value == 1);
    }
}

int net_server_set_option(uint64_t id, unsigned option, int64_t value)
{
    struct socket *socket;
    int error = enter(id, &socket);
    if (error || !is_in_range(option, value))
        return stack_unlock(error ? error : -EINVAL);
    socket->options[option] = value;
    socket_apply_options(socket);
    if (socket->is_stream && socket->phase == CONNECTED)
        tcp_output(socket->tcp);
    return stack_unlock(0);
}

int net_server_get_option(uint64_t id, unsigned option, int64_t *value)
{
    struct socket *socket;
    int error = enter(id, &socket);
    if (error || option > NET_WAITING_BYTES)
        return stack_unlock(error ? error : -EINVAL);
    *value = option < NET_SETTABLE_OPTIONS ? socket->options[option]
             : option == NET_ERROR         ? -socket_take_error(socket, 0)
             : option == NET_BUFFER        ? (int64_t)socket->received.size
             : option == NET_IS_LISTENING  ? socket->phase == LISTENING
             : socket->is_stream           ? (int64_t)buffer_used(&socket->received)
                                           : (int64_t)datagram_next_size(socket);
    return leave(socket, 0);
}

static int look(const struct client *client, struct net_watch *watches, size_t count)
{
    int found = 0;
    for (struct net_watch *watch = watches; watch != &watches[count]; watch++) {
        struct socket *socket;
        bool exists = socket_look_up(client, watch->handle, &socket) == 0;
        unsigned events = exists ? socket_events(socket) : UINT16_MAX;
        watch->found = events & (watch->wanted | NET_FAILED | NET_HUNG_UP);
        found += watch->found != 0;
        if (exists && watch->wanted & ~events & NET_WRITABLE)
            socket->waits_for_room = true;
        if (exists)
            socket_ring_if_ready(socket);
    }
    return found;
}

int net_server_poll(struct net_watch *watches, size_t count, patina_time_t deadline)
{
    struct client *client = caller();
    int found, error = 0;
    stack_lock();
    while ((found = look(client, watches, count)) == 0 && deadline && !error)
        error = stack_wait(&client->changed, deadline);
    return stack_unlock(found || error == -ETIMEDOUT ? found : error);
}

static int make_bell(struct socket *socket)
{
    int error = patina_channel_create(&socket->bell_channel, NULL, 1, 1);
    if (error)
        return error;
    error = patina_channel_share(socket->bell_channel, patina_component_caller(), PATINA_RECV);
    if (!error)
        error = patina_channel_get_send(&socket->bell, socket->bell_channel);
    if (error)
        patina_channel_destroy(socket->bell_channel);
    socket->has_bell = !error;
    return error;
}

int net_server_get_bell(uint64_t id, patina_channel_t *channel)
{
    struct socket *socket = NULL;
    int error = enter(id, &socket);
    if (!error && !socket->has_bell)
        error = make_bell(socket);
    if (!error)
        *channel = socket->bell_channel;
    return leave(socket, error);
}

void patina_client_ended(patina_component_t id)
{
    stack_lock();
    EACH (socket, client_of(id)) {
        if (socket->holder == HELD_BY_CLIENT)
            close_socket(socket);
    }
    stack_unlock(0);
}

int patina_init(void)
{
    rights_read();
    int error = sockets_start();
    if (!error)
        error = stack_start();
    if (error)
        return error;
    stack_lock();
    return stack_unlock(interface_start());
}
