"""The passes from a checked system to its image, in order."""

import json
from dataclasses import dataclass
from pathlib import Path

from patina_rtos.compiler import common_flags, compiler
from patina_rtos.compose.applications import build_applications
from patina_rtos.compose.extensions import prebuild_for
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.linker import Linker
from patina_rtos.compose.mmu import passes as mmu
from patina_rtos.compose.mpu import passes as mpu
from patina_rtos.compose.placement import Placement
from patina_rtos.compose.prebuilt import EDF_POLICY
from patina_rtos.compose.stage import Stage
from patina_rtos.compose.toolchain import binutil
from patina_rtos.compose.user_libraries import build_libraries
from patina_rtos.compose.variants import with_variants
from patina_rtos.diagnostics import CompositionError, Diagnostic
from patina_rtos.files import exclusively, write_if_changed
from patina_rtos.model import System
from patina_rtos.review import review


@dataclass(frozen=True)
class Image:
    elf: Path
    parts: dict[str, Path]  # the kernel and each component, with debug information
    plan: Placement


class _Build:
    def __init__(self, system: System, out: Path, traced: bool) -> None:
        self.system, self.board, self.out, self.work = system, system.board, out, out / "work"
        views = review(system)
        self.prebuilt = prebuild_for(system, traced)

        first, stage = (
            Stage(self.work, name, working_folder=system.script.parent)
            for name in ("libraries", "applications")
        )
        policy = self._compile_policy(stage)
        try:
            archives = build_libraries(first, system, views, self.work / "libraries", system.components)
            applications = build_applications(
                stage, system, views, self.prebuilt, archives, self.work / "applications"
            )
            graph = with_variants(Graph(system, self.prebuilt, applications))
            self.prebuilt = graph.prebuilt
        finally:  # An editor needs them most when the code does not compile.
            commands = [*stage.compile_commands, *first.compile_commands, *self.prebuilt.compile_commands]
            write_if_changed(out / "compile_commands.json", json.dumps(commands, indent=1))
        self.linker = Linker(graph, out, policy, traced)

    def _compile_policy(self, stage: Stage) -> Path | None:
        policy = self.system.scheduler
        if policy == "fixed-priority":
            return None
        source = EDF_POLICY if isinstance(policy, str) else policy
        return stage.compile(
            self.work / "policy.o", source, [*compiler(self.board), *common_flags(), "-mgeneral-regs-only"]
        )

    def image(self) -> Image:
        placement, base, flat = (mmu if self.board.chip.cpu.protection == "mmu" else mpu).place(self.linker)
        describing = []
        if self.system.slots:
            from patina_rtos.compose.describing import stamp
            from patina_rtos.update.description import SECTION

            flat, slots = stamp(placement, flat)
            write_if_changed(self.work / "slots.json", slots.model_dump_json())
            describing = [[binutil("objcopy"), f"--add-section={SECTION}=work/slots.json", "system.elf"]]
        (self.out / "system.bin").write_bytes(flat)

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
        elf = stage.run(
            self.out / "system.elf", [], wrap, [*linker, "work/image.o", "-o", "system.elf"], *describing
        )
        stage.finish()
        return Image(
            elf, {name: self.linker.part(name) for name in ("kernel", *self.linker.graph.numbers)}, placement
        )


def build_system(system: System, out: Path, *, traced: bool = False) -> Image:
    try:
        with exclusively(out):
            for stale in ("system.elf", "system.bin"):
                (out / stale).unlink(missing_ok=True)
            return _Build(system, out, traced).image()
    except OSError as error:
        file = f"{error.filename}: " if error.filename and str(error.filename) != str(out) else ""
        cause = "it is not a folder" if out.is_file() else f"{file}{error.strerror or error}"
        raise CompositionError(Diagnostic(None, f"cannot build in {out}: {cause}")) from error
