/* For a component with `may_restart`. */
#include <runtime/runtime.h>
#include <string.h>
#include <stubs/procmgr/restarts.h>

int patina_component_restart(const char *text)
{
    for (const struct runtime_name *name = patina_runtime_names; text && name->text; name++) {
        if (name->kind == KIND_COMPONENT && strcmp(name->text, text) == 0)
            return procmgr_restart(name->index);
    }
    return text ? -ENOENT : -EINVAL;
}
