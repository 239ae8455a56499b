#include <runtime/runtime.h>
#include <string.h>

int name_find(const char *text, enum handle_kind kind, const struct runtime_name **found)
{
    if (!text)
        return -EINVAL;
    for (const struct runtime_name *name = patina_runtime_names; name->text; name++) {
        if (name->kind == kind && strcmp(name->text, text) == 0) {
            *found = name;
            return 0;
        }
    }
    return -ENOENT;
}

patina_component_t patina_component_self(void)
{
    return (patina_component_t){component_id(patina_runtime_plan.domain)};
}

patina_component_t patina_component_caller(void)
{
    return (patina_component_t){component_id(caller_domain())};
}

/* An id gives no power, so this check is a courtesy. The managers make their own. */
int patina_component_find(patina_component_t *component, const char *name)
{
    const struct runtime_name *found;
    int error = name_find(name, KIND_COMPONENT, &found);
    if (error)
        return error;
    if (!found->neighbour)
        return -EPERM;
    component->id = component_id(found->index);
    return 0;
}
