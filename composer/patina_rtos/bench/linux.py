"""The Linux PREEMPT_RT baseline: measured by bench/linux/run.sh, then kept, since that takes minutes."""

import contextlib
import hashlib
import os
import signal
import subprocess
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from patina_rtos.bench.log import read_log
from patina_rtos.bench.results import Samples, invalid_file
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.files import exclusively
from patina_rtos.paths import SOURCE_ROOT, cache_dir
from patina_rtos.tools import find_tool

_SOURCES = SOURCE_ROOT / "bench/linux"
_TOOLS = ("apt-get", "dpkg-deb", "arm-linux-gnueabihf-gcc", "cpio", "dtc", "qemu-system-arm")
_TOOLS_TO_BUILD = ("dpkg-source", "patch", "make", "gcc", "flex", "bison", "bc")

_Value = Annotated[int, Field(ge=0, lt=2**32)]
_Count = Annotated[int, Field(gt=0, le=100_000)]


class Baseline(BaseModel):
    version: Literal[1]
    kernel: str
    histograms: dict[str, Annotated[dict[_Value, _Count], Field(min_length=1)]]

    def samples(self) -> Samples:
        return {name: list(Counter(counts).elements()) for name, counts in self.histograms.items()}

    def write(self, path: Path) -> None:
        path.write_text(self.model_dump_json() + "\n", encoding="utf-8")


def read_baseline(path: Path) -> Baseline:
    try:
        return Baseline.model_validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
    except ValidationError as error:
        raise invalid_file(path, "a linux.json of version 1", error) from error


def measure_once() -> Baseline:
    """Once for each state of its sources and each $KERNEL."""
    sources = sorted(path for path in _SOURCES.iterdir() if path.suffix in (".c", ".h", ".sh", ".config"))
    key = b"".join(path.read_bytes() for path in sources) + os.fsencode(os.environ.get("KERNEL", ""))
    folder = cache_dir() / "linux" / hashlib.sha256(key).hexdigest()[:24]
    with exclusively(folder):
        if not (folder / "linux.json").exists():
            _measure(folder).write(folder / "linux.json")
        return read_baseline(folder / "linux.json")


def _measure(folder: Path) -> Baseline:
    for tool in _TOOLS if os.environ.get("KERNEL") else _TOOLS + _TOOLS_TO_BUILD:
        find_tool(tool)
    log = folder / "run.log"
    command = ["sh", str(_SOURCES / "run.sh"), str(folder)]
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
        ) as script,
    ):
        try:
            status = script.wait()
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(script.pid, signal.SIGKILL)
    if status != 0:
        raise CompositionError(Diagnostic(Where(log), "Linux could not be measured; this log says why"))
    # It runs at one instruction a nanosecond.
    series = read_log(folder / "console.log").series
    kernel = (folder / "release").read_text(encoding="utf-8").strip()
    return Baseline(version=1, kernel=kernel, histograms={n: Counter(sorted(v)) for n, v in series.items()})
