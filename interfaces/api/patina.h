/* The Patina API. docs/api.md lists each call's errors and whether it can block.
 *
 * A call that can fail gives 0 or a length, or else a negative errno value and no effect. Deadlines
 * are absolute. No call touches errno. Members named `private_` are internal. */
#ifndef PATINA_H
#define PATINA_H

#include <errno.h>
#include <patina/blockpoint.h>
#include <patina/channel.h>
#include <patina/component.h>
#include <patina/device.h>
#include <patina/event.h>
#include <patina/inspect.h>
#include <patina/io.h>
#include <patina/log.h>
#include <patina/memory.h>
#include <patina/process.h>
#include <patina/sync.h>
#include <patina/system.h>
#include <patina/thread.h>
#include <patina/time.h>
#include <patina/timer.h>
#include <patina/bpf.h>
#include <patina/update.h>
#include <stddef.h>
#include <stdint.h>

#endif
