/* Internal: how the posix library calls the net package. Addresses and ports are in the host's order. */
#ifndef NET_SERVER_H
#define NET_SERVER_H

#include <patina.h>
#include <stdbool.h>

/* Also the longest datagram. */
#define NET_MAX_TRANSFER 4096

struct net_endpoint {
    uint32_t address, port;
};

enum {
    NET_DONT_WAIT = 1,
    NET_PEEK = 2,
    NET_CONTINUES = 4, /* The call before it has moved bytes, so an error is kept for the next. */
    NET_HAS_TARGET = 8,
};

enum { NET_READABLE = 1, NET_WRITABLE = 4, NET_FAILED = 8, NET_HUNG_UP = 16 };

struct net_watch {
    uint64_t handle;
    uint16_t wanted, found;
    uint32_t tag; /* the caller's */
};

enum net_option {
    NET_REUSE_ADDRESS,
    NET_KEEP_ALIVE,
    NET_BROADCAST,
    NET_NO_DELAY,
    NET_RESET_ON_CLOSE,
    NET_RECEIVE_TIMEOUT, /* in nanoseconds, or 0 for none */
    NET_SEND_TIMEOUT,
    NET_KEEP_IDLE, /* in seconds */
    NET_KEEP_INTERVAL,
    NET_KEEP_COUNT,
    NET_TIME_TO_LIVE,
    NET_SETTABLE_OPTIONS,
    NET_ERROR = NET_SETTABLE_OPTIONS,
    NET_BUFFER,
    NET_IS_LISTENING,
    NET_WAITING_BYTES,
};

/* A handle from before a restart gives -ECONNRESET. */
int net_server_open(bool is_stream, PATINA_OUT uint64_t *handle);
int net_server_close(uint64_t handle);
int net_server_bind(uint64_t handle, uint32_t address, uint16_t port);
int net_server_listen(uint64_t handle, int backlog);
int net_server_accept(uint64_t handle, unsigned flags, PATINA_OUT uint64_t *accepted,
                      PATINA_OUT struct net_endpoint *peer);
/* Without NET_HAS_TARGET, a datagram socket forgets its peer. */
int net_server_connect(uint64_t handle, unsigned flags, uint32_t address, uint16_t port);
int net_server_send(uint64_t handle, unsigned flags, uint32_t address, uint16_t port, const void *bytes,
                    size_t size);
int net_server_receive(uint64_t handle, unsigned flags, PATINA_OUT struct net_endpoint *sender,
                       PATINA_FILLED void *bytes, size_t size);
int net_server_shutdown(uint64_t handle, bool ends_reading, bool ends_writing);
int net_server_get_name(uint64_t handle, bool of_peer, PATINA_OUT struct net_endpoint *name);
int net_server_set_option(uint64_t handle, unsigned option, int64_t value);
int net_server_get_option(uint64_t handle, unsigned option, PATINA_OUT int64_t *value);
/* Returns the number of watches that have found something. */
int net_server_poll(struct net_watch *watches, size_t count, patina_time_t deadline);
/* A channel that gets a byte when the socket needs attention. It lasts as long as the socket. */
int net_server_get_bell(uint64_t handle, PATINA_OUT patina_channel_t *channel);
int net_server_resolve(const char *name, PATINA_OUT uint32_t *address);

#endif
