/* The heap, against a search of all nodes. The model's arrival numbers never wrap; the heap's do. */
#include "property.h"
#include <heap/heap.h>

#define ITEMS 70

static struct item {
    struct heap_node node;
    bool inside;
    uint64_t arrival;
} items[ITEMS];

static struct heap_node *room[ITEMS + 1];
static struct heap heap = {room, 0};
static uint64_t arrivals;

static struct item *compare(void)
{
    struct item *best = NULL;
    uint32_t size = 0;
    for (struct item *item = items; item < items + ITEMS; item++) {
        CHECK(item->inside ? room[item->node.position] == &item->node : item->node.position == 0);
        size += item->inside;
        if (item->inside && (!best || item->node.key < best->node.key ||
                             (item->node.key == best->node.key && item->arrival < best->arrival)))
            best = item;
    }
    CHECK(heap.size == size);
    CHECK(heap_first(&heap) == (best ? &best->node : NULL));
    return best;
}

static void give_key(struct item *item, bool with_ties)
{
    item->node.key = one_in(20) ? UINT64_MAX : with_ties ? below(4) : any64();
    item->arrival = arrivals++;
    item->node.order = (uint32_t)item->arrival;
}

static void take_out(struct item *item)
{
    heap_remove(&heap, &item->node);
    item->inside = false;
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    for (int round = 0; round < 100; round++) {
        bool with_ties = one_in(2);
        arrivals = (uint64_t)(one_in(2) ? UINT32_MAX : INT32_MAX) - below(300);
        for (int step = 0; step < 400; step++) {
            struct item *item = &items[below(ITEMS)];
            if (!item->inside) {
                give_key(item, with_ties);
                heap_insert(&heap, &item->node);
                item->inside = true;
            } else if (one_in(2)) {
                give_key(item, with_ties);
                heap_update(&heap, &item->node);
            } else {
                take_out(one_in(2) ? item : compare());
            }
            compare();
        }
        for (struct item *first; (first = compare());)
            take_out(first);
    }
}
