"""Linking one part, and reading the result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from patina_rtos.board import Board
from patina_rtos.compiler import compiler
from patina_rtos.compose.entry_table import TABLE_PREFIX
from patina_rtos.compose.stage import Argument, Stage
from patina_rtos.compose.stubs import CALL_PREFIX
from patina_rtos.elf import PT_LOAD, PT_TLS, Elf
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.regions import round_up

_SCRIPTS = SOURCE_ROOT / "lib/link"
#: Below the variables: the thread's id, and a word of padding.
_TLS_HEADER = 8


class Starts(NamedTuple):
    code: int
    data: int = 0  # with an MMU it follows the code


#: For a link that only measures.
ANYWHERE = Starts(0x4000_0000, 0x6000_0000)


@dataclass(frozen=True)
class Segment:
    address: int
    contents: bytes
    size: int  # zeros follow the contents


@dataclass(frozen=True)
class Tls:
    data_bytes: int = 0
    bytes: int = 0
    alignment: int = _TLS_HEADER

    @property
    def offset(self) -> int:
        return round_up(_TLS_HEADER, self.alignment)

    @property
    def reserve(self) -> int:
        return round_up(self.offset + self.bytes, self.alignment)


@dataclass(frozen=True)
class Linked:
    path: Path
    segments: tuple[Segment, ...]  # of a component: code, constants, data
    tls: Tls
    symbols: Mapping[str, int]  # the global ones that it defines

    @property
    def size(self) -> int:
        return self.segments[-1].address + self.segments[-1].size - self.segments[0].address

    @property
    def code_size(self) -> int:
        """With the constants."""
        return self.segments[1].address + self.segments[1].size - self.segments[0].address

    @property
    def whole_image(self) -> bytes:
        """Of a component that is whole: its code, its constants, and then its initial data."""
        code, constants, data = self.segments
        image = code.contents.ljust(constants.address - code.address, b"\0") + constants.contents
        return image.ljust(self.symbols["patina_data_image"] - code.address, b"\0") + data.contents

    def entry(self, symbol: str) -> int:
        """Where the kernel enters for it: by the table, if there is one. 0 if it lacks the symbol."""
        return self.symbols.get(TABLE_PREFIX + symbol, self.symbols.get(symbol, 0))

    @cached_property
    def calls(self) -> frozenset[str]:
        return frozenset(
            name.removeprefix(CALL_PREFIX) for name in self.symbols if name.startswith(CALL_PREFIX)
        )


def link(
    stage: Stage,
    board: Board,
    output: Path,
    inputs: Sequence[Argument],
    script: Path,
    starts: Starts,
    flags: Sequence[Argument],
) -> None:
    options: list[Argument] = [
        "-nostartfiles",
        f"-L{_SCRIPTS}",
        "-T",
        script,
        "-Wl,-z,max-page-size=4096,-z,noexecstack,--build-id=none",
        f"-Wl,--defsym=code_start={starts.code:#x},--defsym=data_start={starts.data:#x}",
    ]
    stage.link(output, compiler(board), [*options, *inputs, *flags])


def link_component(
    stage: Stage,
    board: Board,
    output: Path,
    inputs: Sequence[Argument],
    starts: Starts,
    entries: Iterable[str],
    *flags: str,
    whole: bool = False,
) -> None:
    """Only what the entries reach is kept."""
    first, *others = entries
    roots = [f"-Wl,-e,{first}", *(f"-Wl,-u,{entry}" for entry in others)]
    script = _SCRIPTS / f"{'whole' if whole else board.chip.cpu.protection}.ld"
    # Code that does not fit its slot can run into the data. It is refused after the link, with the reason.
    link(stage, board, output, inputs, script, starts, [*roots, *flags, *["-Wl,--no-check-sections"] * whole])


def read_linked(path: Path) -> Linked:
    elf, segments, tls = Elf(path), [], Tls()
    for each in elf.program_headers:
        if each.kind == PT_LOAD:
            segments.append(Segment(each.address, elf.contents(each), each.size))
        elif each.kind == PT_TLS and each.size:
            tls = Tls(each.file_size, each.size, max(each.alignment, _TLS_HEADER))
    return Linked(path, tuple(segments), tls, dict(sorted(elf.defined_globals())))
