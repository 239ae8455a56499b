#include "check.h"
#include "parcels.h"

enum { SOUND_RULER, SPINNING_RULER, DRIVER };

static uint32_t version_soon(const char *name)
{
    patina_slot_t slot;
    nap(PATINA_MS(50));
    OK(patina_update_status(name, &slot));
    EQUAL(slot.on_trial, 0);
    return slot.version;
}

int main(void)
{
    uint32_t *post;
    OK(patina_mem_shared_map_named("post", (void **)&post, NULL));
    memcpy(&post[1], parcel_at(SOUND_RULER).bytes, parcel_at(SOUND_RULER).size);
    __atomic_store_n(post, parcel_at(SOUND_RULER).size, __ATOMIC_RELEASE);
    EQUAL(version_soon("ruler"), 1);

    OK(install("ruler", parcel_at(SPINNING_RULER)));
    EQUAL(version_soon("ruler"), 1);

    OK(install("driver", parcel_at(DRIVER)));
    EQUAL(version_soon("driver"), 3);
    return passed();
}
