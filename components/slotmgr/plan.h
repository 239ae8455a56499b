/* The writer's objects, and what the composer tells it. */
#ifndef SLOTMGR_PLAN_H
#define SLOTMGR_PLAN_H

#include "check.h"
#include <patina.h>
#include <stdbool.h>

enum spare_use { SPARE_FOR_UPDATES, SPARE_HAS_PREVIOUS, SPARE_ROLLS_BACK };

/* Whoever has taken it alone uses the rest. During a trial nobody can take it, and the keeper does. */
struct slot {
    uint32_t is_taken;
    uint32_t spare_use;               /* Whatever procmgr says, it cannot have unchecked bytes swapped in. */
    uint32_t code_bytes, spare_bytes; /* of the images in the two banks */
};

struct built_in {
    uint32_t bytes, unused;
    uint8_t image[];
};

/* The addresses are the writer's. */
struct slot_plan {
    uint32_t domain, room;
    char name[UPDATE_NAME_BYTES];
    uint8_t *code; /* what the slot runs */
    uint8_t
        *spare; /* an update's file as it arrives. During its trial, the old code is where its image was. */
    const struct built_in *built_in;
    struct slot *state;
};

/* An updater, and its update. Guarded by its mutex. */
struct session {
    patina_mutex_t mutex;
    const struct slot_plan *slot; /* null between updates */
    uint32_t size, written;
};

extern const struct slotmgr_plan {
    const struct slot_plan *const *slots; /* these two by domain */
    struct session *const *sessions;
    const uint8_t *allowed; /* relates each updater to its slots */
    uint32_t domain_count;
    struct signers signers;
    bool has_caches;
    uint8_t system[UPDATE_SYSTEM_BYTES]; /* The composer fills it in last of all. */
} slotmgr_plan;

#endif
