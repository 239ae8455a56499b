"""The whole report. Its fields are the keys of report.json."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from patina_rtos.compose.fit import Measured
from patina_rtos.diagnostics import Diagnostic, raise_if_any
from patina_rtos.report.authority import Authority, authority_findings, authority_of
from patina_rtos.report.deadlines import Deadlines, deadline_findings, deadlines_of
from patina_rtos.report.findings import Finding
from patina_rtos.report.hangs import hang_findings
from patina_rtos.report.memory import Memory, memory_taken
from patina_rtos.report.stacks import PartStacks, Stack, stack_findings, stacks_of
from patina_rtos.report.trust import handler_findings, seal_findings, slot_findings

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Report:
    version: int
    system: str
    board: str
    passed: bool  # no finding is an error
    verdict: Literal["passed", "unproven", "failed"]  # "unproven": no error, but some stack may not fit
    findings: list[Finding]
    authority: Authority
    memory: Memory
    stacks: list[Stack]
    exception_frame: int  # bytes that the CPU saves on a stack, and that its `available` leaves out
    deadlines: Deadlines


def _stacks(measured: Measured) -> list[PartStacks]:
    graph, plan = measured.layout.graph, measured.plan
    if not plan:
        return []
    with ThreadPoolExecutor() as pool:  # Much of the time goes to binutils.
        names = (*graph.system.components, *graph.parts)
        parts = list(pool.map(lambda name: stacks_of(plan, name, measured.parts[name]), names))
    raise_if_any(mistake for part in parts for mistake in part.mistakes)
    return parts


def report_on(measured: Measured, out: Path, excesses: Sequence[Diagnostic] = ()) -> Report:
    """`excesses`: why the system does not fit its board."""
    graph, system, plan = measured.layout.graph, measured.layout.graph.system, measured.plan
    parts, deadlines = _stacks(measured), deadlines_of(graph)
    stacks = [stack for part in parts for stack in part.stacks]
    authority = authority_of(plan) if plan else Authority([], [], [], [])
    findings = [
        *(
            Finding("error", "memory", str(e.where), "; ".join(filter(None, (e.message, e.hint))))
            for e in excesses
        ),
        *deadline_findings(graph, deadlines),
        *(finding for part in parts for finding in stack_findings(system, part)),
        *(authority_findings(plan, authority) if plan else ()),
        *hang_findings(graph),
        *seal_findings(graph, authority),
        *handler_findings(graph),
        *slot_findings(graph),
    ]
    findings.sort(key=lambda finding: ("error", "warning", "note").index(finding.severity))
    passed = all(finding.severity != "error" for finding in findings)
    is_proven = all(stack.verdict == "fits" for stack in stacks)
    return Report(
        FORMAT_VERSION,
        system.name,
        system.board.name,
        passed,
        "failed" if not passed else "passed" if is_proven else "unproven",
        findings,
        authority,
        memory_taken(measured, out),
        stacks,
        measured.layout.exception_bytes,
        deadlines,
    )
