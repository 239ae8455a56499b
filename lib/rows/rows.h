/* Finds pages in a row. Each has a byte, which use_of() gives by the page's number. The caller keeps other
 * searches out. Anybody may free pages meanwhile, which only makes more room. */
#ifndef ROWS_H
#define ROWS_H

#include <base/compiler.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum frame_use { FRAME_FREE, FRAME_TAKEN, FRAME_HEAP, FRAME_GUARD };

#define SUBREGIONS 8

static uint8_t *use_of(uint32_t frame);

/* A stack is one region of an MPU: up to eight subregions, in an aligned group of eight. */
static uint32_t subregion_pages(uint32_t pages)
{
    uint32_t unit = 1;
    while ((pages - 1) / unit >= SUBREGIONS)
        unit *= 2;
    return unit;
}

static inline uint32_t pages_of_one_region(uint32_t pages)
{
    uint32_t rounded = pages ? (pages + subregion_pages(pages) - 1) & -subregion_pages(pages) : 0;
    return rounded < pages ? pages : rounded;
}

static bool is_one_region(uint32_t first, uint32_t count)
{
    uint32_t unit = subregion_pages(count);
    return first % unit == 0 && first % (unit * SUBREGIONS) + count <= unit * SUBREGIONS;
}

/* The highest row that fits, with its guard below it; or 0. */
static uint32_t take_row(uintptr_t start, uintptr_t end, uint32_t count, uint32_t guard)
{
    uint32_t in_a_row = 0;
    for (uint32_t frame = end / PATINA_PAGE_SIZE; frame-- > start / PATINA_PAGE_SIZE;) {
        in_a_row = READ_ONCE(*use_of(frame)) == FRAME_FREE ? in_a_row + 1 : 0;
        if (in_a_row >= guard + count && (guard == 0 || is_one_region(frame + guard, count))) {
            memset(use_of(frame), FRAME_GUARD, guard);
            memset(use_of(frame + guard), FRAME_TAKEN, count);
            return frame + guard;
        }
    }
    return 0;
}

/* The heap begins at `start`. Gives the first of the new pages, or 0. */
static uint32_t extend_heap(uintptr_t start, uintptr_t limit, uint32_t count)
{
    uint32_t first = start / PATINA_PAGE_SIZE, end = limit / PATINA_PAGE_SIZE;
    while (first < end && *use_of(first) == FRAME_HEAP)
        first++;
    for (uint32_t frame = first; frame < first + count; frame++) {
        if (frame == end || READ_ONCE(*use_of(frame)) != FRAME_FREE)
            return 0;
    }
    memset(use_of(first), FRAME_HEAP, count);
    return first;
}

/* With its guard. No page below `lowest` has a byte. */
static inline void give_row_back(uint32_t first, uint32_t count, uint32_t lowest)
{
    /* Measured before any is freed: a new stack could go there, and its guard would pass for this one's. */
    while (first > lowest && *use_of(first - 1) == FRAME_GUARD) {
        first--;
        count++;
    }
    memset(use_of(first), FRAME_FREE, count);
}

#endif
