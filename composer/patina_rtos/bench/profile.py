"""One sample's instructions by part, function and line."""

import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from patina_rtos.bench.trace import Part, Step, Trace
from patina_rtos.tools import find_tool


@dataclass(frozen=True)
class _Source:
    function: str  # the one that was called
    inlined: str  # the innermost, which holds the line
    line: str
    assembly: str


def _output(tool: str, *arguments: object) -> str:
    command = [find_tool(f"arm-none-eabi-{tool}"), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, errors="replace", check=True).stdout


def _look_up(part: Part, addresses: list[int]) -> Iterator[_Source]:
    listing = _output("objdump", "-d", "--no-show-raw-insn", part.elf)
    assembly = {int(a, 16): text for a, text in re.findall(r"^ *([0-9a-f]+):\t(.*)$", listing, re.MULTILINE)}
    answers = _output("addr2line", "-afi", "-e", part.elf, *map(hex, addresses))
    for address, answer in zip(
        addresses, re.split(r"^0x\w+\n", answers, flags=re.MULTILINE)[1:], strict=True
    ):
        frames = answer.splitlines()
        line = Path(frames[1].partition(" (discriminator")[0]).name
        yield _Source(frames[-2], frames[0], line, " ".join(assembly.get(address, "").split()))


def _sources(trace: Trace) -> dict[Step, _Source]:
    sources: dict[Step, _Source] = {}
    for part in {step.part for step in trace.steps}:
        steps = list({step for step in trace.steps if step.part is part})
        sources |= zip(steps, _look_up(part, [step.address for step in steps]), strict=True)
    return sources


def describe(row: str, trace: Trace) -> tuple[str, str]:
    """A summary, and a listing of every instruction in the order in which they ran."""
    sources = _sources(trace)
    parts = Counter(step.part.name for step in trace.steps)
    summary = [
        f"{row}: {trace.measured} instructions measured, {len(trace.steps)} traced, "
        f"{trace.kernel_entries} kernel entries, {trace.address_space_switches} address-space switches",
        "By part: " + ", ".join(f"{name} {count}" for name, count in parts.most_common()),
        "",
        "In order:",
    ]
    listing = []
    lines: dict[tuple[str, str], Counter[str]] = {}
    for (part, function), group in groupby(
        trace.steps, lambda step: (step.part.name, sources[step].function)
    ):
        steps = list(group)
        summary.append(f"{len(steps):7}  {part:12}{function}")
        listing.append(f"{part}: {function} ({len(steps)})")
        for step in steps:
            source = sources[step]
            place = source.line + (f" {source.inlined}" if source.inlined != function else "")
            lines.setdefault((part, function), Counter())[place] += 1
            listing.append(f"    {step.address:08x}  {source.assembly:48} {place}")

    summary += ["", "By function and line:"]
    for (part, function), counts in sorted(lines.items(), key=lambda item: -item[1].total()):
        summary.append(f"{counts.total():7}  {part}: {function}")
        summary += [f"{count:13}  {place}" for place, count in counts.most_common()]
    return "\n".join(summary), "\n".join(listing) + "\n"
