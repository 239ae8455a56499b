/* The client's half of a wait for a device. */
#ifndef BLOCKPOINT_DEVICE_H
#define BLOCKPOINT_DEVICE_H

#include <profile.h>
#include <stubs/sched.h>

ALWAYS_INLINE int device_wait(uint32_t id, patina_time_t deadline)
{
    int result = sched_device_wait(id, false, deadline);
    return HAS_SLOW_CODE && result == SCHED_HAS_UNMASKED ? sched_device_wait(id, true, deadline) : result;
}

#endif
