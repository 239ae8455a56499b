/* eBPF programs that answer a device's interrupt without a thread. docs/handlers.md describes them. */
#ifndef PATINA_BPF_H
#define PATINA_BPF_H

#include <patina/device.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PATINA_HANDLER_STATE_SIZE 256u

typedef struct {
    volatile void *state; /* Zeroed at attach. The owner can read and write it too. */
    unsigned cost;        /* Of its longest path. */
    unsigned refused_at;  /* On a refusal, the instruction, */
    char reason[64];      /* and why. */
} patina_handler_t;

/* Takes the place of an earlier program with no interrupt lost, or leaves that one in place. `other` is NULL
 * or a second device that the caller has open. */
int patina_handler_attach(patina_handler_t *handler, const patina_device_t *device,
                          const patina_device_t *other, const void *program, size_t size);
/* Closing either device, or the end of the run, does this too. */
int patina_handler_detach(const patina_device_t *device);

#ifdef __cplusplus
}
#endif

#endif
