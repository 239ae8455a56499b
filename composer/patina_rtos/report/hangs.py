"""Hangs that nothing would end, and watchdogs that nothing feeds."""

from collections.abc import Iterator

from patina_rtos.compose.graph import Graph
from patina_rtos.diagnostics import quote
from patina_rtos.report.findings import Finding
from patina_rtos.report.harm import callees


def hang_findings(graph: Graph) -> Iterator[Finding]:
    system = graph.system
    reach = {name: callees(graph, name) for name in system.components}
    for name, component in system.components.items():
        clients = [client for client in system.components if name in reach[client]]
        if clients and not component.grace and not component.is_specialist:
            # A client's watchdog shows that the script means it to recover from a hang.
            is_relied_on = any(system.components[client].watchdog for client in clients)
            message = (
                f"{quote(name)} has no grace, so it could hold {', '.join(map(quote, clients))} for good"
            )
            where = str(system.where("component", name))
            yield Finding("warning" if is_relied_on else "note", "authority", where, message)
        if component.watchdog and graph.own_threads[name].count and not graph.can(name, "feed_watchdog"):
            message = f"{quote(name)} has a watchdog, but never calls patina_watchdog_feed"
            yield Finding("warning", "authority", str(system.where("component", name, "watchdog")), message)
