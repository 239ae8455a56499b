/* The red-black tree, against a sorted array. */
#include "property.h"
#include "tree_invariants.h"

#define ITEMS 300

static struct item {
    struct tree_node node;
    uint32_t key;
    bool is_in;
} items[ITEMS], *sorted[ITEMS];

static struct tree tree;
static size_t count;

static bool goes_before(const struct tree_node *added, const struct tree_node *other)
{
    return CONTAINER_OF(added, struct item, node)->key < CONTAINER_OF(other, struct item, node)->key;
}

static void add(struct item *item, uint32_t key)
{
    size_t place = count++;
    for (; place > 0 && sorted[place - 1]->key > key; place--)
        sorted[place] = sorted[place - 1];
    sorted[place] = item;
    item->key = key;
    item->is_in = true;
    tree_add(&tree, &item->node, goes_before);
}

static void take_out(struct item *item)
{
    size_t place = 0;
    while (sorted[place] != item)
        place++;
    for (count--; place < count; place++)
        sorted[place] = sorted[place + 1];
    item->is_in = false;
    tree_remove(&tree, &item->node);
    const struct tree_node *node = &item->node;
    CHECK(!node->parent && !node->child[TREE_EARLIER] && !node->child[TREE_LATER] && !node->is_red);
}

static void compare(void)
{
    static const struct tree_node *nodes[ITEMS];
    CHECK(checked_nodes_of(&tree, nodes, ITEMS) == count);
    CHECK(tree_is_empty(&tree) == (count == 0));
    CHECK(count == 0 || tree_has_one(&tree) == (count == 1));
    for (size_t i = 0; i < count; i++)
        CHECK(nodes[i] == &sorted[i]->node && tree_previous(nodes[i]) == (i > 0 ? nodes[i - 1] : NULL));
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    for (int round = 0; round < 40; round++) {
        uint32_t in_use = 1 + below(one_in(2) ? 8 : ITEMS), keys = 1 + below(one_in(2) ? 4 : 1000);
        uint32_t drift = below(3) - 1; /* Keys that only rise, or only fall, unbalance a plain tree. */
        for (uint32_t step = 0; step < 500; step++) {
            struct item *item = &items[below(in_use)];
            if (item->is_in)
                take_out(one_in(3) ? sorted[0] : item);
            else
                add(item, (1u << 30) + step * keys * drift + below(keys));
            compare();
        }
        while (count > 0) {
            take_out(sorted[below((uint32_t)count)]);
            compare();
        }
    }
}
