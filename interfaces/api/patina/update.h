/* Replacing the code of a slot while the system runs. docs/updates.md describes it. */
#ifndef PATINA_UPDATE_H
#define PATINA_UPDATE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An update is a file of `size` bytes that `patina pack` has made. A component has one under way at a time.
 */
int patina_update_begin(const char *component, size_t size);
/* In pieces of any size. Any failure ends the update. */
int patina_update_write(const void *bytes, size_t length);
/* Returns once the new run has started. After a failure the old run goes on, and the update is over. */
int patina_update_commit(void);
int patina_update_abort(void);

typedef struct {
    uint32_t version; /* 0 is the built-in code, or an empty slot. */
    int on_trial;
} patina_slot_t;

/* For the slot itself, and for those that may update it. */
int patina_update_status(const char *component, patina_slot_t *slot);
/* By the new run: ends its trial. It gives 0 also when there is none. */
int patina_update_confirm(void);

#ifdef __cplusplus
}
#endif

#endif
