/* Circular lists of intrusive links. */
#ifndef QUEUE_LIST_H
#define QUEUE_LIST_H

#include <base/compiler.h>

struct link {
    struct link *next, *previous;
};

ALWAYS_INLINE void link_before(struct link *successor, struct link *link)
{
    struct link *predecessor = successor->previous;
    *link = (struct link){successor, predecessor};
    predecessor->next = link;
    successor->previous = link;
}

/* True if the list was empty. */
ALWAYS_INLINE int list_append(struct link **first, struct link *link)
{
    if (*first) {
        link_before(*first, link);
        return 0;
    }
    *first = link->next = link->previous = link;
    return 1;
}

/* True if the list is empty now. */
ALWAYS_INLINE int list_remove(struct link **first, struct link *link)
{
    struct link *next = link->next, *previous = link->previous;
    if (next == link) {
        *first = NULL;
        return 1;
    }
    previous->next = next;
    next->previous = previous;
    if (*first == link)
        *first = next;
    return 0;
}

#endif
