/* Sockets, for IPv4. Other families have names, so that programs can ask for them and be refused. */
#ifndef PATINA_POSIX_SYS_SOCKET_H
#define PATINA_POSIX_SYS_SOCKET_H

#include <stdint.h>
#include <sys/cdefs.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/types.h>

typedef unsigned socklen_t;
typedef uint16_t sa_family_t;

struct sockaddr {
    sa_family_t sa_family;
    char sa_data[14];
};

struct sockaddr_storage {
    sa_family_t ss_family;
    uint32_t room_[7];
};

struct linger {
    int l_onoff, l_linger;
};

#define AF_UNSPEC 0
#define AF_UNIX   1
#define AF_INET   2
#define AF_INET6  10
#define PF_UNSPEC AF_UNSPEC
#define PF_INET   AF_INET
#define PF_INET6  AF_INET6

#define SOCK_STREAM   1
#define SOCK_DGRAM    2
#define SOCK_RAW      3
#define SOCK_NONBLOCK 0x100
#define SOCK_CLOEXEC  0x200
#define SOMAXCONN     64

#define SOL_SOCKET    1
#define SO_REUSEADDR  2
#define SO_TYPE       3
#define SO_ERROR      4
#define SO_BROADCAST  6
#define SO_SNDBUF     7
#define SO_RCVBUF     8
#define SO_KEEPALIVE  9
#define SO_LINGER     13
#define SO_RCVTIMEO   20
#define SO_SNDTIMEO   21
#define SO_ACCEPTCONN 30

#define MSG_OOB      0x01
#define MSG_PEEK     0x02
#define MSG_DONTWAIT 0x04
#define MSG_WAITALL  0x08
#define MSG_NOSIGNAL 0x10
#define MSG_MORE     0x20

#define SHUT_RD   0
#define SHUT_WR   1
#define SHUT_RDWR 2

__BEGIN_DECLS
int socket(int family, int type, int protocol);
int bind(int socket, const struct sockaddr *address, socklen_t size);
int listen(int socket, int backlog);
int accept(int socket, struct sockaddr *address, socklen_t *size);
int accept4(int socket, struct sockaddr *address, socklen_t *size, int flags);
int connect(int socket, const struct sockaddr *address, socklen_t size);
int shutdown(int socket, int how);

ssize_t send(int socket, const void *bytes, size_t size, int flags);
ssize_t recv(int socket, void *bytes, size_t size, int flags);
ssize_t sendto(int socket, const void *bytes, size_t size, int flags, const struct sockaddr *address,
               socklen_t address_size);
ssize_t recvfrom(int socket, void *bytes, size_t size, int flags, struct sockaddr *address,
                 socklen_t *address_size);

int getsockname(int socket, struct sockaddr *address, socklen_t *size);
int getpeername(int socket, struct sockaddr *address, socklen_t *size);
int getsockopt(int socket, int level, int name, void *value, socklen_t *size);
int setsockopt(int socket, int level, int name, const void *value, socklen_t size);
__END_DECLS

#endif
