"""The system's own parts, and who may call which of their interfaces."""

from dataclasses import dataclass

from patina_rtos.compose.abi import ABI
from patina_rtos.compose.linked import THREAD_ENTRY

ANYONE = None
SCHEDULER_ENTRY = "sched_interrupt_entry"


@dataclass(frozen=True)
class Part:
    name: str
    #: Each header, with the parts that may call it. Applications may call those for ANYONE.
    interfaces: dict[str, tuple[str, ...] | None]
    visits: tuple[str, ...] = ()  # where a client's thread can go from here
    is_vital: bool = True  # the system cannot outlive a fault in it
    keeps_state_for_clients: bool = False

    @property
    def own_entries(self) -> list[str]:
        """Where the kernel enters it, other than for a call."""
        if self.name == "sched":
            return [SCHEDULER_ENTRY]
        return [THREAD_ENTRY] * (self.name in ("constructor", "console", "procmgr"))

    @property
    def number(self) -> int:
        return ABI[f"DOMAIN_{self.name.upper()}"]


_MANAGERS = ("capmgr", "timermgr", "evtmgr", "chanmgr", "procmgr")

PARTS = {
    part.name: part
    for part in (
        Part("constructor", {"constructor": ("procmgr",)}),
        Part("sched", {"sched": ANYONE, "sources": _MANAGERS, "control": ("constructor", "procmgr")}),
        Part("capmgr", {"capmgr": ANYONE, "rings": ("chanmgr",)}, keeps_state_for_clients=True),
        Part("console", {"console": ANYONE, "reports": ("procmgr",)}),
        Part("timermgr", {"timermgr": ANYONE, "schedules": ("evtmgr",)}, (), False, True),
        Part("evtmgr", {"evtmgr": ANYONE}, ("timermgr",), False, True),
        Part("chanmgr", {"chanmgr": ANYONE}, ("capmgr",), False, True),
        Part("procmgr", {"procmgr": ANYONE, "faults": ()}),
    )
}

ALWAYS_PRESENT = ("constructor", "sched", "console", "procmgr")

#: What procmgr calls in other components; interfaces/component/lifecycle.h declares them.
INIT = "patina_runtime_init"
CLIENT_ENDED = "patina_runtime_client_ended"
FAULT = "procmgr_fault"
