/* IPv4 addresses as text. */
#include "library.h"
#include <arpa/inet.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int inet_pton(int family, const char *text, void *address)
{
    if (family != AF_INET)
        return with_errno(-EAFNOSUPPORT);
    uint8_t bytes[4];
    for (size_t i = 0; i < sizeof bytes; i++) {
        size_t digits = strspn(text, "0123456789");
        unsigned long value = strtoul(text, NULL, 10);
        if (!digits || (digits > 1 && *text == '0') || value > UINT8_MAX ||
            text[digits] != (i < 3 ? '.' : '\0'))
            return 0;
        bytes[i] = (uint8_t)value;
        text += digits + 1;
    }
    memcpy(address, bytes, sizeof bytes);
    return 1;
}

const char *inet_ntop(int family, const void *address, char *text, socklen_t size)
{
    const uint8_t *bytes = address;
    char whole[INET_ADDRSTRLEN];
    if (family != AF_INET) {
        errno = EAFNOSUPPORT;
        return NULL;
    }
    if ((socklen_t)snprintf(whole, sizeof whole, "%u.%u.%u.%u", bytes[0], bytes[1], bytes[2], bytes[3]) >=
        size) {
        errno = ENOSPC;
        return NULL;
    }
    return strcpy(text, whole);
}

/* The older form: up to four numbers in any base, of which the last fills the bytes that are left. */
int inet_aton(const char *text, struct in_addr *address)
{
    uint32_t value = 0;
    for (unsigned shift = 24; isdigit((unsigned char)*text); shift -= 8) {
        char *end;
        unsigned long long part = strtoull(text, &end, 0);
        if (*end == '.' && shift && part <= UINT8_MAX) {
            value |= (uint32_t)part << shift;
            text = end + 1;
            continue;
        }
        if ((*end && !isspace((unsigned char)*end)) || part >> (shift + 8))
            return 0;
        if (address)
            address->s_addr = htonl(value | (uint32_t)part);
        return 1;
    }
    return 0;
}

in_addr_t inet_addr(const char *text)
{
    struct in_addr address;
    return inet_aton(text, &address) ? address.s_addr : INADDR_NONE;
}

char *inet_ntoa(struct in_addr address)
{
    static _Thread_local char text[INET_ADDRSTRLEN];
    inet_ntop(AF_INET, &address, text, sizeof text);
    return text;
}
