/* Whom a component may share an object with. */
#ifndef HANDLE_NEIGHBOURS_H
#define HANDLE_NEIGHBOURS_H

#include <errno.h>
#include <handle/handle.h>

struct neighbours {
    const uint8_t *linked; /* [a * domain_count + b]; a component is linked to itself */
    uint32_t domain_count;
};

/* The neighbour's domain, or an error. */
static inline int neighbour_find(const struct neighbours *neighbours, uint32_t domain, uint32_t component)
{
    uint32_t other = component_domain(component);
    if (other >= neighbours->domain_count)
        return -EBADF;
    return neighbours->linked[domain * neighbours->domain_count + other] ? (int)other : -EPERM;
}

#endif
