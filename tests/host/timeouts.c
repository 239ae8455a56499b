/* The scheduler's tournament of time-outs, against a search of them all. */
#include "property.h"
#include <sched/timeouts.h>

static struct item {
    struct timeout timeout;
    bool is_filed;
    uint32_t level;
    uint64_t arrival;
} items[60];

static struct timeouts all;
static uint64_t now = UINT32_MAX - 10000, arrivals = UINT32_MAX - 5000; /* A ticket wraps. */

static ticks_t model_earliest_from(uint32_t level)
{
    ticks_t earliest = NEVER;
    for (const struct item *item = items; item < items + COUNT_OF(items); item++) {
        if (item->is_filed && item->level >= level && item->timeout.time < earliest)
            earliest = item->timeout.time;
    }
    return earliest;
}

static bool expires_before(const struct item *a, const struct item *b)
{
    if (a->level != b->level)
        return a->level > b->level;
    return a->timeout.time != b->timeout.time ? a->timeout.time < b->timeout.time : a->arrival < b->arrival;
}

static struct item *model_most_urgent_due(void)
{
    struct item *best = NULL;
    for (struct item *item = items; item < items + COUNT_OF(items); item++) {
        if (item->is_filed && item->timeout.time <= now && (!best || expires_before(item, best)))
            best = item;
    }
    return best;
}

static void file_or_remove(struct item *item, uint32_t level)
{
    if (item->is_filed) {
        timeouts_remove(&all, &item->timeout);
    } else {
        item->level = level;
        item->timeout.time = now + below(one_in(2) ? 8 : 400);
        item->timeout.ticket = (uint32_t)(item->arrival = ++arrivals);
        struct tree tree = timeouts_tree(&all, level);
        timeouts_add(&all, &item->timeout, level,
                     tree_find_place(&tree, &item->timeout.node, timeout_goes_before));
    }
    item->is_filed = !item->is_filed;
    CHECK(item->timeout.is_filed == item->is_filed);
    CHECK(item->timeout.level == (item->is_filed ? item->level : 0));
}

static void compare_from(uint32_t level)
{
    const struct timeout *found = timeouts_earliest_from(&all, level), *of_all = timeouts_earliest(&all);
    CHECK((found ? found->time : NEVER) == model_earliest_from(level));
    CHECK(!found || (found->is_filed && found->level >= level));
    CHECK((of_all ? of_all->time : NEVER) == model_earliest_from(0));
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    uint32_t expiries = 0;
    for (int round = 0; round < 100; round++) {
        uint32_t lowest = below(LEVELS), spread = 1 + below(one_in(2) ? 4 : LEVELS);
        for (int step = 0; step < 300; step++) {
            file_or_remove(&items[below(COUNT_OF(items))], (lowest + below(spread)) % LEVELS);
            compare_from((lowest + below(spread + 1)) % LEVELS);
            now += below(4);
            for (struct item *due; (due = model_most_urgent_due()) && one_in(3); expiries++) {
                struct due found = timeouts_most_urgent_due(&all, now);
                CHECK(found.first == &due->timeout);
                CHECK((found.above ? found.above->time : NEVER) == model_earliest_from(due->level + 1));
                file_or_remove(due, 0);
            }
        }
    }
    CHECK(expiries > 1000);
}
