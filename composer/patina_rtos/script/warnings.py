"""Keys that are valid, but have no effect as the script stands."""

from collections.abc import Iterator

from patina_rtos.diagnostics import Diagnostic, quote
from patina_rtos.model import System


def idle_keys(system: System) -> Iterator[Diagnostic]:
    for name, component in system.components.items():
        written = system.document.values["component"][name]
        idle = {}
        if component.on_fault != "restart":
            idle = dict.fromkeys(
                ("max_restarts", "restart_delay"), ("never restarts", 'add on_fault = "restart"')
            )
        if not component.provides:
            idle["call_size"] = ("provides nothing", "it belongs in the server's table")
        for key, (reason, hint) in idle.items():
            if key in written:
                message = f"warning: {key} has no effect, since {quote(name)} {reason}"
                yield Diagnostic(system.where("component", name, key), message, hint)
