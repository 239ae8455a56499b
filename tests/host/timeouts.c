/* The scheduler's time-outs, driven as its dispatcher drives them, against a search of them all.
 * Whenever a thread would run, nothing as urgent is overdue, and the alarm is not late for any such. */
#include "property.h"
#include <sched/timeouts.h>

#define ITEMS 60

static struct item {
    struct timeout timeout;
    bool filed;
} items[ITEMS];

static struct heap_node *room[LEVELS][ITEMS + 1];
static struct timeouts all;
static uint64_t now;
static uint32_t tickets, expiries, short_cuts;

static uint64_t model_earliest(uint32_t lowest, uint32_t highest)
{
    uint64_t earliest = TIME_NEVER;
    for (const struct item *item = items; item < items + ITEMS; item++) {
        const struct timeout *timeout = &item->timeout;
        CHECK(timeout_is_filed(timeout) == item->filed);
        if (item->filed && timeout->level >= lowest && timeout->level <= highest &&
            timeout->node.key < earliest)
            earliest = timeout->node.key;
    }
    return earliest;
}

static void expire(struct timeout *due, uint32_t floor)
{
    struct item *item = CONTAINER_OF(due, struct item, timeout);
    CHECK(item->filed);
    if (timeout_is_filed(due))
        timeouts_remove(&all, due);
    item->filed = false;
    CHECK(due->node.key <= now && due->level >= floor);
    CHECK(model_earliest(due->level, due->level) >= due->node.key);
    CHECK(model_earliest(due->level + 1, LEVELS) > now);
    expiries++;
}

static void dispatch(uint32_t floor)
{
    while (timeouts_unexamined_from(&all, floor)) {
        struct timeout *due = timeouts_examine(&all, floor, now);
        if (due)
            expire(due, floor);
        if (one_in(10))
            return; /* An interrupt starts the scheduler afresh. */
    }
    uint64_t alarm_time = timeouts_earliest(&all);
    CHECK(alarm_time > now && alarm_time <= model_earliest(floor, LEVELS));
    CHECK(alarm_time >= model_earliest(0, LEVELS));
}

static void take_alarm(uint32_t running)
{
    struct due_step due;
    if (timeouts_find_due(&all, running, now, &due)) {
        timeouts_take_due(&all, &due, now);
        CHECK(!timeout_is_filed(due.first));
        expire(due.first, running + 1);
        short_cuts++;
    } else {
        timeouts_alarm_rang(&all);
    }
}

static void change_one(uint32_t level)
{
    struct item *item = &items[below(ITEMS)];
    if (item->filed) {
        timeouts_remove(&all, &item->timeout);
    } else {
        item->timeout.node = (struct heap_node){.key = now + below(one_in(2) ? 8 : 400), .order = ++tickets};
        timeouts_add(&all, &item->timeout, level);
    }
    item->filed = !item->filed;
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    for (size_t level = 0; level < LEVELS; level++)
        all.heaps[level].nodes = room[level];
    now = UINT32_MAX - 10000;
    for (int round = 0; round < 100; round++) {
        uint32_t lowest = below(LEVELS), spread = 1 + below(one_in(2) ? 4 : LEVELS);
        for (int step = 0; step < 400; step++) {
            for (uint32_t changes = below(4); changes > 0; changes--)
                change_one((lowest + below(spread)) % LEVELS);
            now += below(6);
            if (now >= timeouts_earliest(&all) || one_in(10)) /* The alarm also serves budgets. */
                take_alarm((lowest + below(spread)) % LEVELS);
            dispatch((lowest + below(spread)) % LEVELS);
        }
    }
    CHECK(expiries > 1000 && short_cuts > 200);
}
