"""Builds a plugin for the QEMU at hand."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from patina_rtos.diagnostics import CompositionError, Diagnostic
from patina_rtos.tools import find_tool

#: Each QEMU takes a range of versions of its interface, which starts at one of these from 7.2 to 11.1.
_VERSIONS = (1, 2, 7)
_TRIAL_SECONDS = 60


def plugin_arguments(plugin: Path, **options: object) -> list[str]:
    pairs = (f"{name}={value}".replace(",", ",,") for name, value in {"file": plugin, **options}.items())
    return ["-plugin", ",".join(pairs)]


def build_plugin(source: Path, folder: Path, flags: Sequence[str] = ()) -> Path:
    """`source` includes bench/trace/qemu_plugin.h, and does nothing if it gets no options."""
    plugin = folder / f"{source.stem}.so"
    command = [find_tool("gcc"), "-O2", "-std=gnu2x", "-shared", "-fPIC", *flags]
    for version in _VERSIONS:
        if complaint := _complaint([*command, f"-DPLUGIN_VERSION={version}", str(source), "-o", str(plugin)]):
            raise CompositionError(Diagnostic(None, f"gcc cannot build QEMU's plugin: {complaint}"))
        if not (complaint := _try_to_load(plugin)):
            return plugin
        if "API version" not in complaint:
            break
    raise CompositionError(Diagnostic(None, f"QEMU refuses the plugin: {complaint}"))


def _try_to_load(plugin: Path) -> str | None:
    nothing = ["-M", "none", "-nodefaults", "-display", "none", "-monitor", "stdio"]
    return _complaint([find_tool("qemu-system-arm"), *nothing, *plugin_arguments(plugin)], typed="quit\n")


def _complaint(command: list[str], typed: str = "") -> str | None:
    try:
        done = subprocess.run(
            command, input=typed, capture_output=True, text=True, errors="replace", timeout=_TRIAL_SECONDS
        )
    except subprocess.TimeoutExpired:
        return f"it was still running after {_TRIAL_SECONDS} s"
    return (done.stderr.strip() or f"it stopped with status {done.returncode}") if done.returncode else None
