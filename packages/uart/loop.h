/* Stands in for the receiver during a self-test, in a UART that has no loopback of its own. */
#ifndef LOOP_H
#define LOOP_H

#include <stdbool.h>
#include <stdint.h>

static struct {
    bool is_on, is_full, has_overrun;
    uint8_t byte;
} loop;

static inline void loop_put(uint8_t byte)
{
    if (loop.is_full)
        loop.has_overrun = true;
    else
        loop.byte = byte;
    loop.is_full = true;
}

static inline uint8_t loop_get(void)
{
    loop.is_full = false;
    return loop.byte;
}

static inline bool loop_take_overrun(void)
{
    bool has_overrun = loop.has_overrun;
    loop.has_overrun = false;
    return has_overrun;
}

#endif
