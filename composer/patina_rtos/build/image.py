"""The passes from a checked system to its image, in order."""

import json
from dataclasses import dataclass
from pathlib import Path

from patina_rtos.build.applications import build_applications
from patina_rtos.build.cdata import CFile
from patina_rtos.build.constructor_plan import Placement
from patina_rtos.build.graph import Graph
from patina_rtos.build.kernel_plan import kernel_plan
from patina_rtos.build.layout import Layout, out_of_memory
from patina_rtos.build.linked import THREAD_ENTRY, Linked, link, link_component, read_linked
from patina_rtos.build.manager_plans import component_plan
from patina_rtos.build.prebuilt import prebuild, system_compiler
from patina_rtos.build.toolchain import Stage, binutil, common_flags, compiler, exclusively, write_if_changed
from patina_rtos.diagnostics import CompositionError, Diagnostic
from patina_rtos.interface import check_interfaces
from patina_rtos.model import System
from patina_rtos.paths import SOURCE_ROOT

_OWN_ENTRIES = {
    "sched": ["sched_interrupt_entry"],
    **{n: [THREAD_ENTRY] for n in ("constructor", "console", "procmgr")},
}


@dataclass(frozen=True)
class Image:
    elf: Path
    parts: dict[str, Path]  # the kernel and each component, with debug information
    plan: Placement


class _Build:
    def __init__(self, system: System, out: Path, traced: bool) -> None:
        self.system, self.board, self.out, self.work = system, system.board, out, out / "work"
        provided = check_interfaces(system)
        self.prebuilt, self.traced = prebuild(self.board, traced), traced

        stage = Stage(self.work, "applications", working_folder=system.script.parent)
        self.policy = self._compile_policy(stage)
        try:
            applications = build_applications(
                stage, system, provided, self.prebuilt, self.work / "applications"
            )
        finally:  # An editor needs them most when the code does not compile.
            commands = [*stage.compile_commands, *self.prebuilt.compile_commands]
            write_if_changed(out / "compile_commands.json", json.dumps(commands, indent=1))
        self.layout = Layout(Graph(system, self.prebuilt, applications))

    def _compile_policy(self, stage: Stage) -> Path | None:
        policy = self.system.scheduler
        if policy == "fixed-priority":
            return None
        source = SOURCE_ROOT / "components/sched/policies/edf.c" if isinstance(policy, str) else policy
        return stage.compile(
            self.work / "policy.o", source, [*compiler(self.board), *common_flags(), "-mgeneral-regs-only"]
        )

    def _part(self, name: str) -> Path:
        return self.out / "parts" / f"{name}.elf"

    def _compile_plan(self, stage: Stage, name: str, plan: CFile) -> Path:
        source = write_if_changed(self.work / "plans" / f"{name}.c", str(plan))
        command = system_compiler(self.board, self.prebuilt.folder, kernel=name == "kernel")
        return stage.compile(source.with_suffix(".o"), source, command)

    def _link(self, stage: Stage, name: str, plan: CFile, output: Path) -> None:
        if application := self.layout.graph.applications.get(name):
            inputs, entries = [*application.inputs], [*application.entries]
        else:
            ranks = name == "sched" and self.policy
            inputs = [*self.prebuilt.objects["sched-ranked"], ranks] if ranks else self.prebuilt.objects[name]
            entries = [*_OWN_ENTRIES.get(name, ()), *self.prebuilt.entries[name]]
        inputs = [self._compile_plan(stage, output.stem, plan), *inputs]
        libraries = [] if application else ["-nostdlib", "-lgcc"]
        link_component(stage, self.board, output, inputs, self.layout.starts[name], entries, *libraries)

    def components(self) -> dict[str, Linked]:
        """The constructor is linked with an empty plan here, to learn where its entries will be."""
        stage = Stage(self.work, "components")
        outputs = {name: self._part(name) for name in self.layout.graph.numbers}
        outputs["constructor"] = self.work / "constructor.probe.elf"
        empty = CFile("constructor/plan.h")
        empty.define("const struct constructor_plan constructor_plan", {"table_span": 1})
        for name, output in outputs.items():
            self._link(
                stage, name, empty if name == "constructor" else component_plan(self.layout, name), output
            )
        stage.finish()

        linked = {name: read_linked(output) for name, output in outputs.items()}
        for name, part in linked.items():
            if part.size > self.layout.spans[name]:
                out_of_memory(
                    self.system, f"the `limits` of all components together are too much for {name}'s tables"
                )
        return linked

    def constructor(self, placement: Placement) -> Linked:
        stage = Stage(self.work, "constructor")
        self._link(stage, "constructor", placement.plan(), self._part("constructor"))
        stage.finish()
        return read_linked(self._part("constructor"))

    def kernel(self, plan: CFile) -> Linked:
        stage = Stage(self.work, "kernel")
        inputs = [*self.prebuilt.objects["kernel"], self._compile_plan(stage, "kernel", plan)]
        flags = [f"-Wl,--defsym=kernel_start={self.board.ram_base:#x}", "-nostdlib", "-lgcc"]
        flags += ["-Wl,--wrap=vectors"] * self.traced
        link(
            stage,
            self.board,
            self._part("kernel"),
            inputs,
            SOURCE_ROOT / "kernel/arch/armv7a/kernel.ld",
            flags,
        )
        stage.finish()
        return read_linked(self._part("kernel"))

    def image(self) -> Image:
        placement = Placement(self.layout, self.components())
        kernel = self.kernel(kernel_plan(placement, self.constructor(placement)))
        base = self.board.ram_base
        flat = bytearray(placement.image_start - base)
        for segment in kernel.segments:
            flat[segment.address - base : segment.address - base + len(segment.contents)] = segment.contents
        (self.out / "system.bin").write_bytes(flat + placement.image)

        stage = Stage(self.work, "image", working_folder=self.out)
        script = f"SECTIONS {{ . = {base:#x}; .image : {{ *(.data) }} }}\n"
        linker: list[str | Path] = [
            binutil("ld"),
            "-n",
            "-s",
            "-e",
            f"{base:#x}",
            "-T",
            write_if_changed(self.work / "image.ld", script),
        ]
        wrap = [
            binutil("objcopy"),
            "-Ibinary",
            "-Oelf32-littlearm",
            "--set-section-flags=.data=alloc,load,readonly,code",
        ]
        wrap += ["system.bin", "work/image.o"]
        elf = stage.run(self.out / "system.elf", [], wrap, [*linker, "work/image.o", "-o", "system.elf"])
        stage.finish()
        return Image(
            elf, {name: self._part(name) for name in ("kernel", *self.layout.graph.numbers)}, placement
        )


def build_system(system: System, out: Path, *, traced: bool = False) -> Image:
    try:
        with exclusively(out):
            for stale in ("system.elf", "system.bin"):
                (out / stale).unlink(missing_ok=True)
            return _Build(system, out, traced).image()
    except OSError as error:
        raise CompositionError(Diagnostic(None, f"cannot build in {out}: {error}")) from error
