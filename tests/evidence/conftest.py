"""Builds the systems of guests/, and boots them under probe.c. EVIDENCE=full selects the full sizes."""

import bisect
import functools
import itertools
import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

from patina_rtos import qemu
from patina_rtos.bench.plugin import build_plugin, plugin_arguments
from patina_rtos.bench.trace import CPUS
from patina_rtos.board import load_board
from patina_rtos.compose import build_system
from patina_rtos.compose.prebuilt import prebuild
from patina_rtos.compose.toolchain import internal_flags
from patina_rtos.script import load_system

HERE = Path(__file__).parent
FULL = os.environ.get("EVIDENCE") == "full"
SEED = int(os.environ.get("SEED", "1"))
MASKED_LIMIT = 500


@dataclass
class Part:
    functions: dict
    window: int | None  # the kernel's first instruction after it has let interrupts in
    code_address: int
    code: bytes
    handlers: range  # where the kernel keeps their code

    @classmethod
    def read(cls, path):
        with path.open("rb") as file:
            elf = ELFFile(file)
            symbols = list(elf.get_section_by_name(".symtab").iter_symbols())
            window = next(
                (each["st_value"] for each in symbols if each.name == "interrupts_were_let_in"), None
            )
            functions = {
                each.name: each["st_value"] & ~1 for each in symbols if each["st_info"]["type"] == "STT_FUNC"
            }
            text = elf.get_section_by_name(".text")
            banks = (
                range(s["st_value"], s["st_value"] + s["st_size"])
                for s in symbols
                if s.name == "handlers_code"
            )
            return cls(functions, window, text["sh_addr"], text.data(), next(banks, range(0)))


@dataclass
class Run:
    status: int
    lines: list
    #: (instructions, the functions that they were in), longest first
    stretches: list = field(default_factory=list)
    #: ("hit", boundary, [address]) or ("calm", system calls, addresses), in order
    windows: list = field(default_factory=list)

    def said(self, component):
        prefix = f"[{component}] "
        return [line.removeprefix(prefix) for line in self.lines if line.startswith(prefix)]

    def figures(self, component):
        return {
            name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", " ".join(self.said(component)))
        }

    def faulted(self):
        return [found[1] for line in self.lines if (found := re.match(r"patina: fault in (\S+):", line))]

    def check_status(self):
        assert self.status == 0, "\n".join(self.lines[-30:])

    def check_masked_stretches(self):
        print("longest with interrupts off: {} instructions: {}".format(*self.stretches[0]))
        too_long = [f"{length}: {where}" for length, where in self.stretches if length > MASKED_LIMIT]
        assert not too_long, "\n".join(too_long)


class Guest:
    def __init__(self, folder, plugin, script, board):
        self.folder, self.plugin = folder, plugin
        (folder / "system.toml").write_text(script)
        self.system = load_system(folder / "system.toml", board)
        self.image = build_system(self.system, folder / "build")
        self.parts = {name: Part.read(path) for name, path in self.image.parts.items()}

    def boot(self, elf=None, icount_shift=0):
        log, lines = self.folder / "probe.log", []
        status = qemu.boot(
            elf or self.image.elf,
            self.system.board,
            on_line=lines.append,
            timeout=1800 if FULL else 120,
            icount_shift=icount_shift,
            extra_args=plugin_arguments(self.plugin, out=log, **self._landmarks()),
        )
        run = Run(status, lines)
        for kind, number, *addresses in map(str.split, log.read_text().splitlines()):
            if kind == "stretch":
                run.stretches.append((int(number), self._describe(map(int, addresses))))
            else:
                run.windows.append((kind, int(number), [int(each) for each in addresses]))
        run.stretches.sort(reverse=True)
        return run

    def _landmarks(self):
        kernel, sched = self.parts["kernel"], self.parts["sched"]
        cpu = CPUS[self.system.board.chip.cpu.arch]
        ways_in = {"system_call": cpu.system_call, "interrupt": cpu.interrupt, "fault": cpu.faults[0]}
        return {
            **{way: kernel.functions[function] + offset for way, (function, offset) in ways_in.items()},
            "window": kernel.window,
            "kernel_start": kernel.code_address,
            "kernel_end": kernel.code_address + len(kernel.code),
            "handlers_start": kernel.handlers.start,
            "handlers_end": kernel.handlers.stop,
            "sched_start": sched.code_address,
            "sched_end": sched.code_address + len(sched.code),
            **{name: at for at, name in self._functions if name in ("probe_begin", "probe_end")},
        }

    @functools.cached_property
    def _functions(self):
        return sorted((at, name) for part in self.parts.values() for name, at in part.functions.items())

    def function_at(self, address):
        return self._functions[bisect.bisect_right(self._functions, address, key=lambda each: each[0]) - 1][1]

    def _describe(self, addresses):
        runs = itertools.groupby(map(self.function_at, addresses))
        return ", ".join(f"{name} {len(list(group))}" for name, group in runs)


@pytest.fixture(scope="session")
def build(tmp_path_factory, board_named):
    """build(NAME, **defines) composes the system in guests/NAME, with the defines in every component.

    `budgets` gives components a budget and a period. `keys` are more for [system], and `words`
    replace others in the script. `slot` names a component that gets one.
    """
    strict = ["-Wall", "-Wextra", "-Werror"]
    plugin = build_plugin(HERE / "probe.c", tmp_path_factory.mktemp("plugin"), strict)

    def build(
        name,
        scheduler="fixed-priority",
        budgets=None,
        board="qemu-zynq",
        keys="",
        words=None,
        slot="",
        **defines,
    ):
        folder, board = tmp_path_factory.mktemp(name), board_named(board)
        for source in [*(HERE / "guests" / name).glob("*.[ch]"), HERE / "guests" / "guest.h"]:
            (folder / source.name).symlink_to(source)
        macros = ", ".join(f"{key} = {value}" for key, value in {"SEED": SEED, **defines}.items())
        script = (HERE / "guests" / name / "system.toml").read_text()
        for word, replacement in (words or {}).items():
            script = script.replace(word, replacement)
        stubs = prebuild(load_board(board), ranked=scheduler != "fixed-priority").folder
        cflags = json.dumps([*map(str, internal_flags(load_board(board))), f"-idirafter{stubs}"])
        script = script.replace('import = "', f'import = "{HERE / "guests" / name}/')
        script = script.replace("\nsources =", f"\ndefines = {{ {macros} }}\ncflags = {cflags}\nsources =")
        for component, (budget, period) in (budgets or {}).items():
            head = f"[component.{component}]"
            script = script.replace(head, f'{head}\nbudget = "{budget}"\nperiod = "{period}"')
        if slot:
            head = f"[component.{slot}]"
            script = script.replace(head, f'{head}\nslot = {{ code = "32K", data = "8K" }}')
            keys += f'\nupdate_keys = ["{HERE.parent / "updates/plant/release.pub"}"]'
        return Guest(
            folder, plugin, script.replace("[system]", f'[system]\n{keys}\nscheduler = "{scheduler}"'), board
        )

    return build
