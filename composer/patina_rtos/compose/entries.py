"""The symbols at which the kernel and the supervisor enter a component, other than for a client's call."""

from patina_rtos.managers import CONSOLE, ROOT, SCHEDULER, SUPERVISOR

THREAD_ENTRY = "patina_runtime_thread_entry"
SCHEDULER_ENTRY = f"{SCHEDULER}_interrupt_entry"
FAULT = f"{SUPERVISOR}_fault"

#: interfaces/component/lifecycle.h declares them.
INIT = "patina_runtime_init"
CLIENT_ENDED = "patina_runtime_client_ended"


def own_entries(manager: str) -> list[str]:
    if manager == SCHEDULER:
        return [SCHEDULER_ENTRY]
    return [THREAD_ENTRY] * (manager in (ROOT, CONSOLE, SUPERVISOR))
