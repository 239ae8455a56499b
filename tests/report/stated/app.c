/* Each served function goes as deep as the script's statements allow, and returns its high-water mark. */
#include "../periodic/probe.h"
#include "stated.h"
#include <stdlib.h>

#define APART __attribute__((noipa))
#define FRAME(size)                                                                                          \
    volatile char bytes[size];                                                                               \
    bytes[0] = 0
#define MEASURED(name, work)                                                                                 \
    int name(int n)                                                                                          \
    {                                                                                                        \
        paint_stack();                                                                                       \
        sink = (work);                                                                                       \
        return high_water_mark();                                                                            \
    }

volatile int sink;
int other_walk(int n);
int (*other_handler(void))(int);

APART static int walk(int n)
{
    FRAME(200);
    return n > 1 ? walk(n - 1) + bytes[0] : 0;
}
MEASURED(direct, walk(n))
MEASURED(namesake, other_walk(n))

/* The compiler inlines pong into ping, and makes a copy of ping for its constant argument. */
static int ping(int n, int scale);
static inline int pong(int n, int scale) { return n > 1 ? ping(n - 1, scale) * sink : 0; }
__attribute__((noinline)) static int ping(int n, int scale)
{
    FRAME(120);
    return pong(n, scale) * scale + bytes[0];
}
MEASURED(mutual, ping(n, 7))

APART static int handler(int n)
{
    FRAME(100);
    return bytes[0];
}
APART static int unlisted(int n)
{
    FRAME(4000);
    return bytes[0];
}
int (*volatile handlers[2])(int) = {handler, unlisted};
static inline int apply(int (*function)(int), int n) { return function(n) + 1; }
MEASURED(dispatch, apply(handlers[0], n) + apply(other_handler(), n))

static int visit(int n);
int (*volatile visitor)(int) = visit;
static int visit(int n)
{
    FRAME(160);
    return n > 1 ? visitor(n - 1) + bytes[0] : 0;
}
MEASURED(through_a_pointer, visit(n))

static int compare(const void *a, const void *b)
{
    FRAME(600);
    return *(const int *)a - *(const int *)b + bytes[0];
}
static int sort(void)
{
    static int numbers[500];
    for (int index = 0; index < 500; index++)
        numbers[index] = index * 7919 % 503;
    qsort(numbers, 500, sizeof *numbers, compare);
    return numbers[0];
}
MEASURED(sorts, sort())

static void last_words(void)
{
    FRAME(900);
    sink = bytes[0];
}
int main(void) { return atexit(last_words) || patina_thread_sleep_until(SILENT); }
