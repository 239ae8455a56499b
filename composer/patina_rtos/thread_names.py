"""What the tools call a system's threads."""

from patina_rtos.compose.graph import Graph


def thread_names(graph: Graph) -> list[str]:
    """By index, which is the low bits of a thread's id. A component's name never holds a dot."""
    names = {graph.boot.first: "system.keeper", graph.console.first: "system.console"}
    names |= {threads.first: f"{name}.keeper" for name, threads in graph.keepers.items()}
    names |= {threads.first: f"{name}.warden" for name, threads in graph.wardens.items()}
    names |= {graph.sentry.first: "system.sentry"} if graph.sentry else {}
    for name, threads in graph.own_threads.items():
        names |= {index: f"{name}.{index - threads.first}" for index in threads.indexes}
    return [names[index] for index in range(graph.thread_count)]
