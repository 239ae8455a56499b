/* The fault handler. It runs on the thread that trapped. */
#include "manager.h"
#include <procmgr/faults.h>

/* A call met a server that is not running. If it is on its way back, waits and calls again. */
static int wait_at_gate(struct process *server)
{
    int error = 0;
    lock(&process_lock);
    /* A process that some patina_init() has started can get here before the boot does. */
    if (server->phase == PHASE_IDLE && plan_of(server)->starts_at_boot)
        process_start(server);
    while (!error && (server->phase == PHASE_STARTING || server->restarts_next))
        error = process_await_change(server, true, PATINA_FOREVER);
    bool is_back = server->phase == PHASE_RUNNING && !the_system.is_ending;
    unlock(&process_lock);
    if (is_back)
        system_call4(SLOT_FAULT, FAULT_RETRY, 0, 0, 0);
    return -ECONNRESET;
}

int procmgr_fault(uint32_t cause, uint32_t address)
{
    if (cause == FAULT_GATE)
        return wait_at_gate(process_at(address));

    if (cause != FAULT_CLOSED && cause != FAULT_RECALLED) {
        TRACE(TRACE_FAULT, caller_domain(), address);
        struct process *process = process_at(caller_domain());
        uint32_t pc = fault_register(0, REGISTER_PC);
        enum ending ending = process_fault(process);
        if (ending != ENDING_NOT_OURS)
            report_capture(&process->report, (enum fault_cause)cause, address, pc);
        if (ending == ENDING_OF_SYSTEM)
            system_finish();
    }
    sched_unwind();
    raise_abort(); /* The thread has left this frame. */
}
