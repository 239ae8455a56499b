"""One sample's instructions and modelled cycles, by part, function and line."""

import re
import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator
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


def _look_up(part: Part, addresses: list[int]) -> Iterator[_Source]:
    command = [find_tool("arm-none-eabi-addr2line"), "-afi", "-e", str(part.elf), *map(hex, addresses)]
    answers = subprocess.run(command, capture_output=True, errors="replace", check=True).stdout
    for answer in re.split(r"^0x\w+\n", answers, flags=re.MULTILINE)[1:]:
        frames = answer.splitlines()
        yield _Source(frames[-2], frames[0], Path(frames[1].partition(" (discriminator")[0]).name)


def _sources(trace: Trace) -> dict[int, _Source]:
    sources: dict[int, _Source] = {}
    for part in {step.part for step in trace.steps}:
        addresses = list({step.executed.address for step in trace.steps if step.part is part})
        sources |= zip(addresses, _look_up(part, addresses), strict=True)
    return sources


def _cycles(steps: Iterable[Step]) -> int:
    return sum(step.price.total() for step in steps)


def _shares(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.most_common())


def describe(row: str, trace: Trace) -> tuple[str, str]:
    """A summary, and a listing of every instruction in the order in which they ran."""
    sources = _sources(trace)
    parts = Counter(step.part.name for step in trace.steps)
    cycles = Counter(
        {name: _cycles(step for step in trace.steps if step.part.name == name) for name in parts}
    )
    summary = [
        f"{row}: {trace.measured} instructions measured, {len(trace.steps)} traced, "
        f"{trace.kernel_entries} kernel entries, {trace.address_space_switches} address-space switches",
        f"By part: {_shares(parts)}",
        f"{trace.price.total()} modelled cycles, which are an estimate",
        f"Cycles by part: {_shares(cycles)}",
        f"Cycles by cause: {_shares(trace.price)}",
        "",
        "In order, with instructions and cycles:",
    ]
    listing = []
    lines: dict[tuple[str, str], Counter[str]] = {}
    for (part, function), group in groupby(
        trace.steps, lambda step: (step.part.name, sources[step.executed.address].function)
    ):
        steps = list(group)
        summary.append(f"{len(steps):7}{_cycles(steps):7}  {part:12}{function}")
        listing.append(f"{part}: {function} ({len(steps)})")
        for step in steps:
            executed, source = step.executed, sources[step.executed.address]
            place = source.line + (f" {source.inlined}" if source.inlined != function else "")
            lines.setdefault((part, function), Counter())[place] += 1
            causes = f"  ({_shares(step.price)})" * (len(step.price) > 1)
            listing.append(
                f"    {executed.address:08x} {step.price.total():3}  {executed.text:48} {place}{causes}"
            )

    summary += ["", "By function and line:"]
    for (part, function), counts in sorted(lines.items(), key=lambda item: -item[1].total()):
        summary.append(f"{counts.total():7}  {part}: {function}")
        summary += [f"{count:13}  {place}" for place, count in counts.most_common()]
    return "\n".join(summary), "\n".join(listing) + "\n"
