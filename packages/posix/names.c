/* From the names of hosts and services to addresses. */
#include "library.h"
#include <arpa/inet.h>
#include <netdb.h>
#include <package.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#if USES_NET_SERVER_H
#include <net_server.h>
static int resolve(const char *name, uint32_t *address) { return net_server_resolve(name, address); }
#else
static int resolve(const char *name __attribute__((unused)), uint32_t *address __attribute__((unused)))
{
    return -ENOSYS;
}
#endif

#define KNOWN_FLAGS                                                                                          \
    (AI_PASSIVE | AI_CANONNAME | AI_NUMERICHOST | AI_NUMERICSERV | AI_V4MAPPED | AI_ALL | AI_ADDRCONFIG)

struct answer {
    struct addrinfo info;
    struct sockaddr_in address;
    char name[];
};

static int find_port(const char *service, int flags, uint16_t *port)
{
    static const struct {
        char name[7];
        uint16_t port;
    } known[] = {{"domain", 53}, {"http", 80}, {"ntp", 123}, {"https", 443}, {"syslog", 514}, {"mqtt", 1883}};
    char *end;
    unsigned long number = strtoul(service, &end, 10);
    *port = (uint16_t)number;
    if (!*end)
        return number <= UINT16_MAX ? 0 : EAI_SERVICE;
    if (flags & AI_NUMERICSERV)
        return EAI_NONAME;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        *port = known[i].port;
        if (strcmp(service, known[i].name) == 0)
            return 0;
    }
    return EAI_SERVICE;
}

static int find_host(const char *host, int flags, struct in_addr *address)
{
    uint32_t found = !host && flags & AI_PASSIVE ? INADDR_ANY : INADDR_LOOPBACK;
    if (host && inet_aton(host, address))
        return 0;
    if (host && (flags & AI_NUMERICHOST || !*host))
        return EAI_NONAME;
    int error = host && strcasecmp(host, "localhost") != 0 ? resolve(host, &found) : 0;
    address->s_addr = htonl(found);
    if (error == -ENOENT || error == -EMSGSIZE)
        return EAI_NONAME;
    if (error == -ENETUNREACH || error == -ECONNRESET || error == -ENOBUFS)
        return EAI_AGAIN;
    return with_errno(error) < 0 ? EAI_SYSTEM : 0;
}

static bool add_answer(struct addrinfo **list, int type, const struct addrinfo *hints,
                       struct sockaddr_in address, const char *name)
{
    int protocol = type == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP;
    if ((hints->ai_socktype && hints->ai_socktype != type) ||
        (hints->ai_protocol && hints->ai_protocol != protocol))
        return true;
    struct answer *answer = malloc(sizeof *answer + (name ? strlen(name) + 1 : 0));
    if (!answer)
        return false;
    answer->address = address;
    answer->info = (struct addrinfo){
        .ai_flags = hints->ai_flags,
        .ai_family = AF_INET,
        .ai_socktype = type,
        .ai_protocol = protocol,
        .ai_addrlen = sizeof address,
        .ai_addr = (struct sockaddr *)&answer->address,
        .ai_canonname = name ? strcpy(answer->name, name) : NULL,
        .ai_next = *list,
    };
    *list = &answer->info;
    return true;
}

int getaddrinfo(const char *host, const char *service, const struct addrinfo *hints, struct addrinfo **list)
{
    static const struct addrinfo none;
    hints = hints ? hints : &none;
    if (!host && !service)
        return EAI_NONAME;
    if (hints->ai_flags & ~KNOWN_FLAGS || (!host && hints->ai_flags & AI_CANONNAME))
        return EAI_BADFLAGS;
    if (hints->ai_family != AF_UNSPEC && hints->ai_family != AF_INET)
        return EAI_FAMILY;
    uint16_t port = 0;
    struct sockaddr_in address = {.sin_family = AF_INET};
    int error = service ? find_port(service, hints->ai_flags, &port) : 0;
    if (!error)
        error = find_host(host, hints->ai_flags, &address.sin_addr);
    if (error)
        return error;

    address.sin_port = htons(port);
    const char *name = hints->ai_flags & AI_CANONNAME ? host : NULL;
    struct addrinfo *found = NULL;
    if (!add_answer(&found, SOCK_DGRAM, hints, address, name) ||
        !add_answer(&found, SOCK_STREAM, hints, address, name)) {
        freeaddrinfo(found);
        return EAI_MEMORY;
    }
    *list = found;
    return found ? 0 : EAI_SOCKTYPE;
}

void freeaddrinfo(struct addrinfo *list)
{
    for (struct addrinfo *next; list; list = next) {
        next = list->ai_next;
        free(list);
    }
}

const char *gai_strerror(int error)
{
    switch (error) {
    case 0:
        return "No error";
    case EAI_BADFLAGS:
        return "The flags are not valid";
    case EAI_NONAME:
        return "The name is not known";
    case EAI_AGAIN:
        return "No name server can be reached now";
    case EAI_FAMILY:
        return "The address family is not supported";
    case EAI_SOCKTYPE:
        return "The socket type is not supported";
    case EAI_SERVICE:
        return "The service is not known";
    case EAI_MEMORY:
        return "There is no memory left";
    case EAI_SYSTEM:
        return "See errno";
    default:
        return "Unknown error";
    }
}
