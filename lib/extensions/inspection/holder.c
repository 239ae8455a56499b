/* For a component with `may_inspect`. Each manager tells what it knows. */
#include <runtime/runtime.h>
#include <stubs/capmgr/inspection.h>
#include <stubs/procmgr/inspection.h>
#include <stubs/sched/inspection.h>

static const struct runtime_name *component_at(unsigned index)
{
    for (const struct runtime_name *name = patina_runtime_names; name->text; name++) {
        if (name->kind == KIND_COMPONENT && index-- == 0)
            return name;
    }
    return NULL;
}

int patina_inspect_component(unsigned index, patina_component_info_t *info)
{
    const struct runtime_name *component = component_at(index);
    if (!component || !info)
        return component ? -EINVAL : -ENOENT;
    struct procmgr_history history;
    uint32_t quota, time_low;
    int state = procmgr_inspect(component->index, &history);
    int used = capmgr_inspect(component->index, &quota);
    int time_high = sched_inspect_time(component->index, &time_low);
    *info = (patina_component_info_t){
        .name = component->text,
        .state = (patina_component_state_t)state,
        .status = history.status,
        .restarts = history.restarts,
        .faults = history.faults,
        .cpu_time = (uint64_t)time_high << 32 | time_low,
        .memory_used = (size_t)used * PATINA_PAGE_SIZE,
        .memory_quota = quota * PATINA_PAGE_SIZE,
    };
    return 0;
}

int patina_inspect_thread(unsigned index, unsigned thread, patina_thread_info_t *info)
{
    const struct runtime_name *component = component_at(index);
    if (!component || !info)
        return component ? -EINVAL : -ENOENT;
    uint32_t priority, size, unused = 0;
    int state = sched_inspect_thread(component->index, thread, &priority), paint;
    if (state < 0)
        return state;
    while ((paint = sched_inspect_stack(component->index, thread, unused, &size)) > 0)
        unused += (uint32_t)paint;
    if (paint < 0)
        return paint;
    /* Its place may have passed to a thread with a smaller stack meanwhile. */
    size_t used = size > unused ? size - unused : 0;
    *info = (patina_thread_info_t){(patina_thread_state_t)state, priority, size, used};
    return 0;
}

int patina_inspect_fault(unsigned index, unsigned age, patina_fault_info_t *info)
{
    const struct runtime_name *component = component_at(index);
    if (!component || !info)
        return component ? -EINVAL : -ENOENT;
    patina_fault_info_t fault;
    int error = procmgr_inspect_fault(component->index, age, &fault);
    if (!error)
        *info = fault;
    return error;
}
