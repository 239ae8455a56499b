"""Links the kernel and the components with their plans."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from pathlib import Path

from patina_rtos.compose.cdata import CFile
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.linked import Linked, Starts, link, link_component, read_linked
from patina_rtos.compose.stage import Stage
from patina_rtos.compose.toolchain import system_compiler
from patina_rtos.files import write_if_changed
from patina_rtos.managers import SCHEDULER
from patina_rtos.paths import SOURCE_ROOT


@dataclass(frozen=True)
class Linker:
    graph: Graph
    out: Path
    policy: Path | None  # the object of one that ranks
    traced: bool

    def part(self, name: str) -> Path:
        return self.out / "parts" / f"{name}.elf"

    def link(
        self, step: str, plans: Mapping[str, CFile], starts: Mapping[str, Starts], probes: Container[str] = ()
    ) -> dict[str, Linked]:
        """Those among `probes` are linked only to be measured, and do not become parts."""
        work = self.out / "work"
        stage = Stage(work, step, working_folder=self.graph.system.script.parent)
        outputs = {name: work / f"{name}.probe.elf" if name in probes else self.part(name) for name in plans}
        for name, output in outputs.items():
            source = write_if_changed(work / "plans" / f"{output.stem}.c", str(plans[name]))
            part = None if name in self.graph.applications else name
            command = system_compiler(self.graph.system.board, self.graph.prebuilt.folder, part)
            command += (f"-D{macro}" for macro in self.graph.prebuilt.macros.get(name, ()))
            self._link(
                stage, name, stage.compile(source.with_suffix(".o"), source, command), starts[name], output
            )
        stage.finish()
        return {name: read_linked(output) for name, output in outputs.items()}

    def _link(self, stage: Stage, name: str, plan: Path, starts: Starts, output: Path) -> None:
        graph, board, objects = self.graph, self.graph.system.board, self.graph.prebuilt.objects
        if name == "kernel":
            script = SOURCE_ROOT / "kernel/arch" / board.chip.cpu.arch / "kernel.ld"
            wrapped = board.chip.cpu.traced_symbols * self.traced
            flags = ["-nostdlib", "-lgcc", *(f"-Wl,--wrap={symbol}" for symbol in wrapped)]
            link(
                stage,
                board,
                output,
                [*objects[f"kernel-{graph.system.flush_predictor}"], plan],
                script,
                starts,
                flags,
            )
        elif application := graph.applications.get(name):
            inputs, whole = [plan, *application.inputs], application.component.is_whole
            link_component(stage, board, output, inputs, starts, application.entries, whole=whole)
        else:
            own = [*objects[name], self.policy] if name == SCHEDULER and self.policy else objects[name]
            link_component(
                stage, board, output, [plan, *own], starts, graph.entries(name), "-nostdlib", "-lgcc"
            )
