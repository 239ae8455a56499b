"""Keys that are valid, but have no effect as the script stands."""

from collections.abc import Iterator

from patina_rtos.diagnostics import Diagnostic, quote
from patina_rtos.model import System

_LINKER_FLAGS = ("-Wl,", "-Xlinker", "-l", "-L", "-T")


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
        for key, (reason, advice) in idle.items():
            if key in written:
                message = f"warning: {key} has no effect, since {quote(name)} {reason}"
                yield Diagnostic(system.where("component", name, key), message, advice)
        for index, flag in enumerate(component.cflags):
            if flag.startswith(_LINKER_FLAGS):
                message = f"warning: {flag} has no effect, since cflags do not reach the linker"
                hint = "name an archive under `libraries`" if flag.startswith(("-l", "-L")) else None
                yield Diagnostic(system.where("component", name, "cflags", index), message, hint)
