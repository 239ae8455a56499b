/* A binary min-heap of intrusive nodes. Every operation is O(log n) in the worst case. */
#ifndef HEAP_H
#define HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct heap_node {
    uint64_t key;
    uint32_t order;    /* breaks ties; may wrap */
    uint32_t position; /* from 1; 0 while it is in no heap */
};

struct heap {
    struct heap_node **nodes; /* from index 1, with room for every node that can be in it */
    uint32_t size;
};

static inline bool heap_precedes(const struct heap_node *a, const struct heap_node *b)
{
    return a->key != b->key ? a->key < b->key : (int32_t)(a->order - b->order) < 0;
}

static inline struct heap_node *heap_first(const struct heap *heap)
{
    return heap->size > 0 ? heap->nodes[1] : NULL;
}

static inline void heap_place(struct heap_node **nodes, uint32_t position, struct heap_node *node)
{
    nodes[position] = node;
    node->position = position;
}

/* Fills a hole with `node`, moving the hole up or down as far as the order demands. */
static __attribute__((noinline, unused)) void heap_sift(struct heap *heap, uint32_t hole,
                                                        struct heap_node *node)
{
    struct heap_node **nodes = heap->nodes;
    const struct heap_node moving = *node;
    for (; hole > 1 && heap_precedes(&moving, nodes[hole / 2]); hole /= 2)
        heap_place(nodes, hole, nodes[hole / 2]);
    for (uint32_t size = heap->size, below = 2 * hole; below <= size; below *= 2) {
        struct heap_node *child = nodes[below];
        if (below < size && heap_precedes(nodes[below + 1], child))
            child = nodes[++below];
        if (!heap_precedes(child, &moving))
            break;
        heap_place(nodes, hole, child);
        hole = below;
    }
    heap_place(nodes, hole, node);
}

/* The loops are out of line, where they have the registers to themselves. */
static inline void heap_settle(struct heap *heap, uint32_t hole, struct heap_node *node)
{
    if (heap->size == 1)
        heap_place(heap->nodes, 1, node);
    else
        heap_sift(heap, hole, node);
}

static inline void heap_insert(struct heap *heap, struct heap_node *node)
{
    heap_settle(heap, ++heap->size, node);
}

static inline void heap_remove(struct heap *heap, struct heap_node *node)
{
    struct heap_node *last = heap->nodes[heap->size--];
    if (last != node)
        heap_settle(heap, node->position, last);
    node->position = 0;
}

/* After a change of the node's key or order. */
static inline void heap_update(struct heap *heap, struct heap_node *node)
{
    heap_settle(heap, node->position, node);
}

#endif
