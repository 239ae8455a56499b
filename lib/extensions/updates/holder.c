/* For a slot, and for a component with `updates`. */
#include <runtime/names.h>
#include <stubs/procmgr/updates.h>

int patina_update_status(const char *component, patina_slot_t *slot)
{
    if (!component || !slot)
        return -EINVAL;
    patina_slot_t got;
    int error = procmgr_slot_status(component_named(component), &got);
    if (!error)
        *slot = got;
    return error;
}

int patina_update_confirm(void) { return procmgr_slot_confirm(); }
