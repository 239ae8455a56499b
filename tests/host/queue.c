/* The priority queue, against a table of levels and places that is searched in full. */
#include "property.h"
#include <queue/queue.h>

static struct item {
    struct link link;
    bool queued;
    uint32_t level;
    long place;
} items[48];

static struct queue queue;

static struct item *model_first(void)
{
    struct item *best = NULL;
    for (struct item *item = items; item < items + COUNT_OF(items); item++) {
        if (item->queued &&
            (!best || item->level > best->level || (item->level == best->level && item->place < best->place)))
            best = item;
    }
    return best;
}

static void take_out(struct item *item)
{
    queue_remove(&queue, &item->link, item->level);
    item->queued = false;
}

static struct item *compare(void)
{
    struct item *first = model_first();
    CHECK(queue_first(&queue) == (first ? &first->link : NULL));
    CHECK(queue.top == (first ? first->level : 0));
    return first;
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    for (int round = 0; round < 200; round++) {
        uint32_t lowest = below(LEVELS), spread = 1 + below(one_in(2) ? 3 : LEVELS);
        for (long step = 1; step < 300; step++) {
            struct item *item = &items[below(COUNT_OF(items))];
            if (item->queued) {
                take_out(one_in(2) ? item : model_first());
            } else {
                bool front = one_in(3);
                *item = (struct item){{0}, true, (lowest + below(spread)) % LEVELS, front ? -step : step};
                if (front)
                    queue_prepend(&queue, &item->link, item->level);
                else
                    queue_append(&queue, &item->link, item->level);
            }
            compare();
        }
        for (struct item *first; (first = compare());)
            take_out(first);
        for (size_t i = 0; i < sizeof queue; i++)
            CHECK(((const char *)&queue)[i] == 0);
    }
}
