/* For the extensions, which are linked apart from the library and cannot reach its name_find(). */
#ifndef RUNTIME_NAMES_H
#define RUNTIME_NAMES_H

#include <component/plan.h>
#include <handle/handle.h>
#include <string.h>

/* Its domain, or 0. */
static inline uint32_t component_named(const char *text)
{
    for (const struct runtime_name *name = patina_runtime_names; name->text; name++) {
        if (name->kind == KIND_COMPONENT && strcmp(name->text, text) == 0)
            return name->index;
    }
    return 0;
}

#endif
