/* What the parts that call the net server share. */
#ifndef POSIX_SOCKET_H
#define POSIX_SOCKET_H

#include "descriptor.h"
#include <net_server.h>

extern const struct descriptor_kind patina_posix_stream_socket, patina_posix_datagram_socket;

static inline bool is_stream(const struct descriptor *it) { return it->kind == &patina_posix_stream_socket; }
static inline bool is_socket(const struct descriptor *it)
{
    return is_stream(it) || it->kind == &patina_posix_datagram_socket;
}

static inline int look_up_socket(int number, struct descriptor *it)
{
    int error = patina_posix_look_up(number, it);
    return error ? error : is_socket(it) ? 0 : -ENOTSOCK;
}

/* For a socket that is a source of events. Its bell must be silent before a call, to ring again in it. */
void patina_posix_silence_bell(int number);
void patina_posix_drop_bell(int number);

#pragma weak patina_posix_silence_bell

static inline void silence_bell(const struct descriptor *it)
{
    if (patina_posix_silence_bell)
        patina_posix_silence_bell(it->number);
}

#endif
