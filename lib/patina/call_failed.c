/* Where a stub goes when a call has failed and the function's result has no room to say so. */
#include <call/marshal.h>
#include <runtime/runtime.h>
#include <stubs/procmgr.h>

void patina_runtime_call_failed(uint32_t slot, int error)
{
    CALL_HOOK(flush_line);
    procmgr_call_failed(slot, error);
    raise_abort(); /* The run is over, so the call does not come back. */
}
