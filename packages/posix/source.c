/* Sockets as sources of events. The server rings a socket's bell, which is a channel of one message. */
#include "descriptor.h"
#include <package.h>

#if USES_NET_SERVER_H
#include "socket.h"
#include <patina/socket.h>

/* Guarded by the library's lock, since an end is for one thread at a time. */
static patina_endpoint_t bells[OPTION_DESCRIPTORS];

static bool has_bell(int number) { return LOAD(bells[number].source.id); }

void patina_posix_silence_bell(int number)
{
    if (!has_bell(number))
        return;
    patina_posix_lock();
    patina_channel_recv(&bells[number], &(char){0}, 1);
    patina_posix_unlock();
}

void patina_posix_drop_bell(int number)
{
    patina_posix_lock();
    if (has_bell(number))
        patina_channel_close(&bells[number]);
    bells[number] = (patina_endpoint_t){0};
    patina_posix_unlock();
}

int patina_socket_source(int number, patina_source_t *source)
{
    struct descriptor it;
    patina_channel_t channel;
    int error = look_up_socket(number, &it);
    if (!error)
        error = net_server_get_bell(it.handle, &channel);
    if (error)
        return error;
    patina_posix_lock();
    error = has_bell(number) ? 0 : patina_channel_get_recv(&bells[number], channel);
    if (!error)
        *source = bells[number].source;
    patina_posix_unlock();
    return error;
}

#endif
