"""The whole report. Its fields are the keys of report.json."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from patina_rtos.build import Image
from patina_rtos.report.authority import Authority, authority_findings, authority_of
from patina_rtos.report.deadlines import Deadlines, deadline_findings, deadlines_of
from patina_rtos.report.findings import Finding
from patina_rtos.report.memory import Memory, memory_of
from patina_rtos.report.stacks import Stack, stack_findings, stacks_of

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Report:
    version: int
    system: str
    board: str
    passed: bool
    findings: list[Finding]
    authority: Authority
    memory: Memory
    stacks: list[Stack]
    exception_frame: int  # bytes that the CPU saves on a stack, and that its `available` leaves out
    deadlines: Deadlines


def report_on(image: Image) -> Report:
    graph, system = image.plan.layout.graph, image.plan.layout.graph.system
    with ThreadPoolExecutor() as pool:  # Much of the time goes to binutils.
        by_part = pool.map(partial(stacks_of, image), (*system.components, *graph.parts))
        stacks = [stack for part in by_part for stack in part]
    authority, deadlines = authority_of(image.plan), deadlines_of(graph)
    findings = [
        *deadline_findings(graph, deadlines),
        *stack_findings(image, stacks),
        *authority_findings(image.plan, authority),
    ]
    findings.sort(key=lambda finding: ("error", "warning", "note").index(finding.severity))
    passed = all(finding.severity != "error" for finding in findings)
    return Report(
        FORMAT_VERSION,
        system.name,
        system.board.name,
        passed,
        findings,
        authority,
        memory_of(image),
        stacks,
        image.plan.layout.exception_bytes,
        deadlines,
    )
