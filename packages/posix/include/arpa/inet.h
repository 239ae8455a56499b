/* In place of picolibc's, which has only the byte swaps. */
#ifndef PATINA_POSIX_ARPA_INET_H
#define PATINA_POSIX_ARPA_INET_H

#include <netinet/in.h>

__BEGIN_DECLS
int inet_pton(int family, const char *text, void *address);
const char *inet_ntop(int family, const void *address, char *text, socklen_t size);
int inet_aton(const char *text, struct in_addr *address);
in_addr_t inet_addr(const char *text);
char *inet_ntoa(struct in_addr address);
__END_DECLS

#endif
