"""The cross compiler, driven through Ninja."""

import contextlib
import fcntl
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import ninja

from patina_rtos.board import Board
from patina_rtos.build.abi import profile_folder
from patina_rtos.diagnostics import CompositionError, Diagnostic
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.tools import find_tool

Argument = str | Path

PUBLIC_HEADERS = SOURCE_ROOT / "lib/patina/include"


class BuildFailed(CompositionError):
    def __init__(self, output: str) -> None:
        super().__init__(Diagnostic(None, f"the build stopped:\n{output}"))
        self.output = output


def compiler(board: Board) -> list[Argument]:
    target = [*board.chip.cpu_flags, *board.chip.code_flags, f"-DPATINA_PAGE_SIZE={board.page_size}u"]
    return [find_tool("arm-none-eabi-gcc"), "--specs=picolibc.specs", *target]


def binutil(name: str) -> str:
    return find_tool(f"arm-none-eabi-{name}")


def common_flags() -> list[Argument]:
    return ["-O2", "-g", "-Wall", "-ffunction-sections", "-fdata-sections", f"-I{PUBLIC_HEADERS}"]


def internal_flags(board: Board) -> list[Argument]:
    """For code that sees the system's internal headers."""
    chosen = [f"lib/runtime/arch/{board.chip.arch}", f"lib/soc/{board.soc}", profile_folder(board)]
    chosen += [f"components/capmgr/{board.chip.protection}"]
    folders = [f"-idirafter{SOURCE_ROOT / f}" for f in ("lib", *chosen, "kernel/include", "components")]
    return [*common_flags(), *folders, f"-DPATINA_CALL_SIZE={board.call_size}"]


def write_if_changed(path: Path, text: str) -> Path:
    """Leaves the time stamp alone otherwise, so that Ninja does nothing again."""
    content = text.encode(errors="surrogateescape")
    if not (path.exists() and path.read_bytes() == content):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return path


@contextlib.contextmanager
def exclusively(folder: Path) -> Iterator[None]:
    """Builds that share a folder take turns."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _escape(paths: Iterable[Path]) -> str:
    return " ".join(re.sub(r"([$ :])", r"$\1", str(path)).replace("|", "${bar}") for path in paths)


class Stage:
    """One run of Ninja. What a stage builds decides what the next one is."""

    def __init__(self, folder: Path, name: str, *, working_folder: Path | None = None) -> None:
        self.folder = folder
        self._file = folder / f"{name}.ninja"
        self._working_folder = working_folder or folder
        self.compile_commands: list[dict[str, object]] = []
        self._lines = [
            "bar = |",
            f"builddir = {_escape([folder / f'.{name}'])}",
            "rule run\n  command = $line",
            "rule compile\n  command = $line\n  depfile = $dependencies\n  deps = gcc",
        ]

    def run(
        self, output: Path, inputs: Sequence[Path], *commands: Sequence[Argument], capture: bool = False
    ) -> Path:
        line = " && ".join(shlex.join(map(str, command)) for command in commands)
        self._add("run", output, inputs, line + (f" > {shlex.quote(str(output))}" if capture else ""))
        return output

    def compile(
        self, output: Path, source: Path, command: Sequence[Argument], after: Sequence[Path] = ()
    ) -> Path:
        dependencies = output.with_suffix(".d")
        self.describe(source, command)
        full = [*command, "-MD", "-MF", dependencies, "-c", source, "-o", output]
        self._add("compile", output, [source, *after], shlex.join(map(str, full)))
        self._lines.append(f"  dependencies = {str(dependencies).replace('$', '$$')}")
        return output

    def compile_together(
        self, name: str, sources: Sequence[Path], tail: str, command: Sequence[Argument], *flags: str
    ) -> Path:
        """One translation unit for a whole part, so that the compiler can inline across its files."""
        text = "".join(f'#include "{source}"\n' for source in sources) + tail
        for source in sources:
            self.describe(source, command)
        unit = write_if_changed(self.folder / f"{name}.c", text)
        return self.compile(self.folder / f"{name}.o", unit, [*command, *flags])

    def describe(self, source: Path, command: Sequence[Argument]) -> None:
        arguments = [*map(str, command), "-c", str(source)]
        self.compile_commands.append(
            {"directory": str(self._working_folder), "file": str(source), "arguments": arguments}
        )

    def _add(self, rule: str, output: Path, inputs: Sequence[Path], line: str) -> None:
        self._lines.append(f"build {_escape([output])}: {rule} {_escape(inputs)}")
        self._lines.append(f"  line = {line.replace('$', '$$')}")

    def finish(self) -> None:
        write_if_changed(self._file, "\n".join(self._lines) + "\n")
        done = subprocess.run(
            [Path(ninja.BIN_DIR) / "ninja", "--quiet", "-k0", "-f", self._file],
            cwd=self._working_folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        # Only what the tools said: not Ninja's remarks, nor the command lines that it repeats.
        noise = r"^(FAILED: .*\n.*|ninja: (no work|build stopped).*|collect2: .*)\n"
        output = re.sub(noise, "", done.stdout, flags=re.MULTILINE).rstrip()
        if done.returncode != 0:
            raise BuildFailed(output)
        if output:
            print(output, file=sys.stderr)
