/* For a component with `updates`. It calls the writer as it would any server. */
#include <runtime/names.h>
#include <slotmgr/slotmgr.h>

int patina_update_begin(const char *component, size_t size)
{
    return component ? slotmgr_begin(component_named(component), size) : -EINVAL;
}

int patina_update_write(const void *bytes, size_t length)
{
    for (const char *next = bytes;;) {
        int count = slotmgr_write(next, length);
        if (count < 0) {
            if (!next) /* The writer has not seen this call. */
                slotmgr_abort();
            return count;
        }
        if ((size_t)count >= length)
            return 0;
        next += count;
        length -= (size_t)count;
    }
}

int patina_update_commit(void) { return slotmgr_commit(); }
int patina_update_abort(void) { return slotmgr_abort(); }
