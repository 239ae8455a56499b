/* What makes a tree of lib/tree a red-black tree. */
#ifndef TREE_INVARIANTS_H
#define TREE_INVARIANTS_H

#include "property.h"
#include <tree/tree.h>

struct tree_walk {
    const struct tree_node **nodes;
    size_t count, room;
};

/* Gives the number of black nodes on each path down. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static inline int walk_subtree(struct tree_walk *walk, const struct tree_node *node,
                               const struct tree_node *parent)
{
    if (!node)
        return 0;
    CHECK(node->parent == parent);
    CHECK(!node->is_red || (parent && !parent->is_red));
    int black = walk_subtree(walk, node->child[TREE_EARLIER], node);
    CHECK(walk->count < walk->room);
    walk->nodes[walk->count++] = node;
    CHECK(walk_subtree(walk, node->child[TREE_LATER], node) == black);
    return black + !node->is_red;
}

/* Lists the nodes in order, and gives their number. */
static inline size_t checked_nodes_of(const struct tree *tree, const struct tree_node **nodes, size_t room)
{
    struct tree_walk walk = {nodes, 0, room};
    walk_subtree(&walk, tree->root, NULL);
    CHECK(tree->first == (walk.count > 0 ? nodes[0] : NULL));
    return walk.count;
}

#endif
