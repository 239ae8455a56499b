/* The scheduler, as managers may call it.
 *
 * Signals, channel ends, processes, devices and event handlers each have a blockpoint, whose id the
 * manager of that kind chooses. A source's blockpoint can forward to a handler's, which then keeps
 * the firings in order. So whoever fires a source enters no manager and takes no lock. */
#ifndef SCHED_SOURCES_H
#define SCHED_SOURCES_H

#include <patina.h>

int sched_bind(uint32_t id, uint32_t holder);
/* Its waiters get -EIDRM. */
int sched_unbind(uint32_t id);

/* Both must be `client`'s. `tag` comes back from sched_collect(). */
int sched_forward(uint32_t handler, uint32_t source, uint32_t client, uint32_t tag);
int sched_stop_forwarding(uint32_t handler, uint32_t source, uint32_t client);

/* For the manager of timers: makes all that wait on the handler ask for its `due` again. */
int sched_disturb(uint32_t handler);

#endif
