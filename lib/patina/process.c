#include <runtime/runtime.h>
#include <stubs/procmgr.h>

int patina_process_create(patina_process_t *process, const char *component, uint32_t arg)
{
    const struct runtime_name *name;
    int error = name_find(component, KIND_COMPONENT, &name);
    return error ? error : store_id(&process->source.id, procmgr_create(name->index, arg));
}

uint32_t patina_process_arg(void) { return (uint32_t)procmgr_argument(); }
unsigned patina_process_restarts(void) { return (unsigned)procmgr_restarts(); }

void patina_process_exit(int status)
{
    CALL_HOOK(flush_line);
    procmgr_exit(status);
    raise_abort(); /* Not reached: by now no code of this component can run. */
}

int patina_process_kill(patina_process_t process) { return procmgr_kill(process.source.id); }

int patina_process_get_exit_status(patina_process_t process, int *status)
{
    int got, error = procmgr_status(process.source.id, &got);
    if (!error && status)
        *status = got;
    return error;
}

int patina_process_join_until(patina_process_t process, int *status, patina_time_t deadline)
{
    int got, error = procmgr_join(process.source.id, deadline, &got);
    if (!error && status)
        *status = got;
    return error;
}

int patina_process_join(patina_process_t process, int *status)
{
    return patina_process_join_until(process, status, PATINA_FOREVER);
}
