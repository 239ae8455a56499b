/* A write that a device refuses is reported some time later, to whatever runs by then. Such an abort is
 * charged to the last driver that ran, and what it interrupted goes on. */
#include "late_abort.h"
#include "platform.h"
#include "registers.h"

enum { FSR_ASYNCHRONOUS_EXTERNAL = 0x406 };

/* For entry.S. */
bool abort_is_put_off(uint32_t interrupted_status);

struct frame *last_driver;

/* Set in abort mode, which can interrupt the kernel anywhere. Nothing else may change there. */
static struct domain *volatile suspect;

/* False if it is a fault of the code that was running. */
bool abort_is_put_off(uint32_t interrupted_status)
{
    if ((READ_REGISTER(DFSR) & FSR_CODE) != FSR_ASYNCHRONOUS_EXTERNAL || !last_driver)
        return false;
    struct domain *driver = last_driver->domain;
    if ((interrupted_status & MODE_MASK) == MODE_USER &&
        READ_REGISTER(CONTEXTIDR) == driver->own_space.asid &&
        READ_REGISTER(DACR) == driver->own_space.access)
        return false;
    if (!suspect)
        suspect = driver;
    soc_raise_bus_error();
    return true;
}

/* The driver runs no further instruction: a thread that tries faults. In case none does, the scheduler
 * tells its keeper. */
uint32_t bus_error_take(void)
{
    struct domain *driver = suspect;
    suspect = NULL;
    if (!driver || driver->state == DOMAIN_CLOSED)
        return INTERRUPT_NONE;
    driver->space = space_empty();
    return INTERRUPT_BUS_ERROR + driver->number;
}
