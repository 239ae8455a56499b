"""What can still reach a sealed component, and what the report cannot know of a slot."""

from collections.abc import Iterator

from patina_rtos.compose.graph import Graph
from patina_rtos.diagnostics import quote
from patina_rtos.report.authority import Authority
from patina_rtos.report.findings import Finding
from patina_rtos.report.harm import callees


def seal_findings(graph: Graph, authority: Authority) -> Iterator[Finding]:
    asked = [name for name in graph.system.sealed if not graph.system.components[name].is_specialist]
    for part in (part for part in authority.parts if part.name in asked):
        where = str(graph.system.where("component", part.name, "sealed"))
        for harm in (harm for harm in part.must_trust if harm.kind == "memory" and harm.attacker != "kernel"):
            message = f"{quote(part.name)} is sealed, but {quote(harm.attacker)} can {harm.how}"
            yield Finding("warning", "authority", where, message)


def slot_findings(graph: Graph) -> Iterator[Finding]:
    for name in graph.system.slots:
        where = str(graph.system.where("component", name, "slot"))
        message = f"the figures for the stacks of {quote(name)} are those of its built-in code"
        yield Finding("note", "stacks", where, f"{message}; `patina pack` warns if an update's overflow")
        if clients := [client for client in graph.applications if name in callees(graph, client)]:
            message = f"an update of {quote(name)} runs on the threads of {', '.join(map(quote, clients))}"
            yield Finding("note", "authority", where, f"{message}, at their priorities and on their budgets")
