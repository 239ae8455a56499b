/* Red-black trees of intrusive nodes, which know their first node.
 *
 * A tree of n nodes is at most 2 log2(n + 1) deep, and a change takes at most three rotations. A node that
 * is in no tree is all zeros, so a tree of one node takes two stores to make or to empty. */
#ifndef TREE_H
#define TREE_H

#include <base/compiler.h>
#include <stdbool.h>
#include <stdint.h>

enum { TREE_EARLIER, TREE_LATER };

struct tree_node {
    struct tree_node *child[2], *parent;
    bool is_red;
};

/* All zeros is an empty tree. */
struct tree {
    struct tree_node *root, *first;
};

struct tree_place {
    struct tree_node *parent; /* null in an empty tree */
    int side;
};

/* Does a new node go before another? It goes after those for which this is false. */
typedef bool tree_order(const struct tree_node *added, const struct tree_node *other);

ALWAYS_INLINE bool tree_is_empty(const struct tree *tree) { return !tree->first; }

/* The tree is not empty. */
ALWAYS_INLINE bool tree_has_one(const struct tree *tree)
{
    return !((uintptr_t)tree->first->parent | (uintptr_t)tree->first->child[TREE_LATER]);
}

ALWAYS_INLINE void tree_add_only(struct tree *tree, struct tree_node *node)
{
    tree->root = tree->first = node;
}
ALWAYS_INLINE void tree_remove_only(struct tree *tree) { tree->root = tree->first = NULL; }

ALWAYS_INLINE bool tree_is_red(const struct tree_node *node) { return node && node->is_red; }
ALWAYS_INLINE int tree_side_of(const struct tree_node *node)
{
    return node->parent->child[TREE_LATER] == node;
}

FAST_INLINE void tree_adopt(struct tree_node *parent, int side, struct tree_node *child)
{
    parent->child[side] = child;
    if (child)
        child->parent = parent;
}

FAST_INLINE void tree_replace(struct tree *tree, const struct tree_node *old, struct tree_node *heir)
{
    *(old->parent ? &old->parent->child[tree_side_of(old)] : &tree->root) = heir;
    if (heir)
        heir->parent = old->parent;
}

/* The node's child on that side takes its place. */
static inline void tree_lift(struct tree *tree, struct tree_node *node, int side)
{
    struct tree_node *child = node->child[side];
    tree_replace(tree, node, child);
    tree_adopt(node, side, child->child[!side]);
    child->child[!side] = node;
    node->parent = child;
}

static OUT_OF_LINE __attribute__((unused)) void tree_attach(struct tree *tree, struct tree_node *parent,
                                                            int side, struct tree_node *node)
{
    if (parent == tree->first && side == TREE_EARLIER)
        tree->first = node;
    parent->child[side] = node;
    node->parent = parent;
    node->is_red = true;

    /* `node` is red, and so may its parent be. */
    while (tree_is_red(parent)) {
        struct tree_node *grandparent = parent->parent;
        side = tree_side_of(parent);
        struct tree_node *uncle = grandparent->child[!side];
        grandparent->is_red = true;
        if (!tree_is_red(uncle)) {
            if (parent->child[side] != node) {
                tree_lift(tree, parent, !side);
                parent = node;
            }
            parent->is_red = false;
            tree_lift(tree, grandparent, side);
            return;
        }
        parent->is_red = uncle->is_red = false;
        node = grandparent;
        parent = node->parent;
    }
    tree->root->is_red = false;
}

/* Changes nothing, so a caller that is short of time can pause before it puts the node there. */
ALWAYS_INLINE struct tree_place tree_find_place(const struct tree *tree, const struct tree_node *node,
                                                tree_order *goes_before)
{
    struct tree_place place = {0};
    for (struct tree_node *next = tree->root; next; next = next->child[place.side])
        place = (struct tree_place){next, goes_before(node, next) ? TREE_EARLIER : TREE_LATER};
    return place;
}

ALWAYS_INLINE void tree_put(struct tree *tree, struct tree_place place, struct tree_node *node)
{
    if (place.parent)
        tree_attach(tree, place.parent, place.side, node);
    else
        tree_add_only(tree, node);
}

ALWAYS_INLINE void tree_add(struct tree *tree, struct tree_node *node, tree_order *goes_before)
{
    tree_put(tree, tree_find_place(tree, node, goes_before), node);
}

/* The paths through that side of `parent` have one black node too few. */
static inline void tree_make_up_black(struct tree *tree, struct tree_node *parent, int side)
{
    for (;;) {
        struct tree_node *sibling = parent->child[!side];
        if (sibling->is_red) {
            sibling->is_red = false;
            parent->is_red = true;
            tree_lift(tree, parent, !side);
            sibling = parent->child[!side];
        }
        if (!tree_is_red(sibling->child[!side]) && tree_is_red(sibling->child[side])) {
            sibling->is_red = true;
            tree_lift(tree, sibling, side);
            sibling = sibling->parent;
        }
        if (tree_is_red(sibling->child[!side])) {
            sibling->is_red = parent->is_red;
            parent->is_red = sibling->child[!side]->is_red = false;
            tree_lift(tree, parent, !side);
            return;
        }
        sibling->is_red = true;
        if (parent->is_red || !parent->parent) {
            parent->is_red = false;
            return;
        }
        side = tree_side_of(parent);
        parent = parent->parent;
    }
}

static OUT_OF_LINE __attribute__((unused)) void tree_detach(struct tree *tree, struct tree_node *node)
{
    /* The place that is given up has at most one child: it is the node's own, or its successor's. */
    struct tree_node *vacated = node;
    if (node->child[TREE_EARLIER] && node->child[TREE_LATER]) {
        for (vacated = node->child[TREE_LATER]; vacated->child[TREE_EARLIER];)
            vacated = vacated->child[TREE_EARLIER];
    }
    struct tree_node *orphan = vacated->child[!vacated->child[TREE_EARLIER]], *parent = vacated->parent;
    int side = parent && tree_side_of(vacated);
    bool was_red = vacated->is_red;
    if (tree->first == node)
        tree->first = orphan ? orphan : parent;
    tree_replace(tree, vacated, orphan);

    if (vacated != node) {
        vacated->is_red = node->is_red;
        tree_replace(tree, node, vacated);
        tree_adopt(vacated, TREE_EARLIER, node->child[TREE_EARLIER]);
        tree_adopt(vacated, TREE_LATER, node->child[TREE_LATER]);
        parent = parent == node ? vacated : parent;
    }
    node->child[TREE_EARLIER] = node->child[TREE_LATER] = node->parent = NULL;
    node->is_red = false;
    if (orphan)
        orphan->is_red = false;
    else if (parent && !was_red)
        tree_make_up_black(tree, parent, side);
}

FAST_INLINE void tree_remove(struct tree *tree, struct tree_node *node)
{
    if (tree_has_one(tree))
        tree_remove_only(tree);
    else
        tree_detach(tree, node);
}

/* Null if the first is the only one. */
ALWAYS_INLINE struct tree_node *tree_after_first(const struct tree_node *first)
{
    return first->child[TREE_LATER] ? first->child[TREE_LATER] : first->parent;
}

/* Null for the first. */
static inline struct tree_node *tree_previous(const struct tree_node *node)
{
    struct tree_node *previous = node->child[TREE_EARLIER];
    if (previous) {
        while (previous->child[TREE_LATER])
            previous = previous->child[TREE_LATER];
        return previous;
    }
    while (node->parent && tree_side_of(node) == TREE_EARLIER)
        node = node->parent;
    return node->parent;
}

#endif
