/* What lwIP asks of a platform. */
#ifndef NET_ARCH_CC_H
#define NET_ARCH_CC_H

#include <stdint.h>

_Noreturn void stack_fail(const char *cause);
uint32_t stack_random(void);

#define LWIP_PLATFORM_ASSERT(cause) stack_fail(cause)
#define LWIP_PLATFORM_DIAG(arguments)
/* An argument that it refuses is an error, and no fault. */
#define LWIP_ERROR(cause, holds, handler)                                                                    \
    do {                                                                                                     \
        if (!(holds)) {                                                                                      \
            handler;                                                                                         \
        }                                                                                                    \
    } while (0)
#define LWIP_RAND() stack_random()

#define lwip_htons(value) __builtin_bswap16(value)
#define lwip_htonl(value) __builtin_bswap32(value)

#endif
