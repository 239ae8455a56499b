"""The call graph of a linked part, with the stack that each function holds at each of its calls.

Calls come from the machine code and frames from the compiler's call frame information. Unlike the
compiler's listing of each source file, those also cover the C library and the user's archives.
"""

import re
import subprocess
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from patina_rtos.build.toolchain import binutil

_IF = "(?:eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?"
_LABEL = re.compile(r"^([0-9a-f]{8}) <(.+)>:$", re.MULTILINE)
_INSTRUCTION = re.compile(r"^ *([0-9a-f]+):\t([a-z][\w.]*?)(?:\.[nw])?(?:\t([^@;\n]*).*)?$", re.MULTILINE)
_TARGET = re.compile(r"(?:\w+, )?([0-9a-f]+) <")
_CALL = re.compile(f"blx?{_IF}")
_JUMP = re.compile(f"bx?{_IF}|cbn?z")
_RETURN = re.compile(rf"bx{_IF} lr|mov{_IF} pc, lr|ldr{_IF} pc, \[sp\].*|(pop|ldm)\w* .*pc}}")
_SWITCH = re.compile(rf"tb[bh] .*|(ldr|add){_IF} pc, \[?pc, \w+, lsl #2\]?")
_ENDS_FLOW = re.compile(r"(b|bx|bl|blx|svc|udf|bkpt) .*|(mov|ldr) pc,.*|(pop|ldm|ldmia|ldmfd) .*pc}")
_PADDING = re.compile(r"nop .*|andeq r0, r0, r0|movs r0, r0")
#: The linker's glue between ARM and Thumb code. It takes no stack.
_VENEER = re.compile(r"__(\w+)_(?:veneer|from_arm|from_thumb)")


class _Instruction(NamedTuple):
    address: int
    name: str
    operands: str

    def __str__(self) -> str:
        return f"{self.name} {self.operands}"


class Call(NamedTuple):
    site: int
    held: int  # bytes of the caller's frame
    target: int | None  # a function's address; None through a pointer


@dataclass
class Function:
    name: str
    address: int
    frame: int = 0
    calls: list[Call] = field(default_factory=list)
    doubt: str | None = None  # why `frame` may be too small
    constants: set[int] = field(default_factory=set)  # what its movw and movt could make


def _tool(name: str, *arguments: str | Path) -> str:
    return subprocess.run(
        [binutil(name), *arguments], capture_output=True, check=True, encoding="utf-8", errors="replace"
    ).stdout


class _Frames:
    """The call frame information: by how much the stack pointer is below its value at the entry."""

    def __init__(self, elf: Path) -> None:
        rows: dict[int, int | str] = {}
        for entry in _tool("readelf", "--debug-dump=frames-interp", elf).split("\n\n"):
            span = re.search(r"FDE cie=\w+ pc=(\w+)\.\.(\w+)", entry)
            if not span or not int(span[1], 16):  # The linker leaves discarded functions at address 0.
                continue
            rows[int(span[1], 16)] = 0
            for address, base, offset in re.findall(
                r"^([0-9a-f]{8}) (r\d+|exp)\+?(\d*)", entry, re.MULTILINE
            ):
                rows[int(address, 16)] = int(offset) if base == "r13" else "frame pointer"
            rows.setdefault(int(span[2], 16), "absent")
        self._rows, self._starts = rows, sorted(rows)

    def largest(self) -> int | None:
        sizes = self._rows.values()
        return None if "frame pointer" in sizes else max((s for s in sizes if isinstance(s, int)), default=0)

    def at(self, address: int) -> int | str:
        index = bisect_right(self._starts, address)
        return self._rows[self._starts[index - 1]] if index else "absent"


def _register_bytes(registers: str) -> int:
    ranges = re.findall(r"([a-z])[a-z]?(\d*)(?:-[a-z](\d+))?", registers)
    return sum((8 if kind == "d" else 4) * (int(to) - int(at) + 1 if to else 1) for kind, at, to in ranges)


def _growth(instruction: _Instruction) -> int | None:
    """By how much it lowers the stack pointer: 0 if not at all, None if by an amount in a register."""
    _, name, operands = instruction
    if "push" in name or (operands.startswith("sp!") and "db" in name):
        return _register_bytes(operands.partition("{")[2])
    if match := re.search(r"\[sp, #-(\d+)\]!|\[sp\], #-(\d+)", operands):
        return int(match[1] or match[2])
    if not operands.startswith("sp,") or name.startswith(("cmp", "cmn", "st", "ldm", "vldm", "vst")):
        return 0
    if match := re.fullmatch(r"sp, (?:sp, )?#(-?\d+)", operands):
        return max(int(match[1]) * (1 if name.startswith("sub") else -1), 0)
    restores = re.fullmatch(r"sp, (fp|r7)(, #\d+)?", operands)
    return 0 if restores else None


class _Reader:
    def __init__(self, elf: Path) -> None:
        self.frames = _Frames(elf)
        pieces = _LABEL.split(_tool("objdump", "-d", "--no-show-raw-insn", elf))[1:]
        self.functions = {
            int(address, 16): Function(name, int(address, 16))
            for address, name in zip(pieces[::3], pieces[1::3], strict=True)
        }
        self.starts = list(self.functions)
        for function, listing in zip(self.functions.values(), pieces[2::3], strict=True):
            code = [_Instruction(int(a, 16), n, o.strip()) for a, n, o in _INSTRUCTION.findall(listing)]
            self._read(function, code)

    def _read(self, function: Function, code: list[_Instruction]) -> None:
        if veneer := _VENEER.fullmatch(function.name):
            targets = [other.address for other in self.functions.values() if other.name == veneer[1]]
            function.calls = [Call(function.address, 0, target) for target in targets]
            function.doubt = None if targets else "leads to no known function"
            return
        held = self._measure(function, code)
        function.frame = max(held.values(), default=0)
        function.calls = [Call(site, held[site], target) for site, target in self._exits(function, code)]
        low, high = (
            {int(i.operands.partition("#")[2]) for i in code if i.name.startswith(name) and "#" in i.operands}
            for name in ("movw", "movt")
        )
        function.constants = {upper << 16 | lower for upper in high for lower in low}

    def _measure(self, function: Function, code: list[_Instruction]) -> dict[int, int]:
        """The bytes held at each instruction.

        The frame information is silent on what inline assembly pushes, and on all that follows the
        setting of a frame pointer. Such growth is taken to last to the end of the function.
        """
        held, declared, undeclared = {}, 0, 0
        for instruction, following in zip(code, [*code[1:], *code[-1:]], strict=True):
            before, after = self.frames.at(instruction.address), self.frames.at(following.address)
            if isinstance(before, int):
                declared = before
            growth = _growth(instruction)
            if growth is None and isinstance(before, int) and isinstance(after, int) and after != before:
                growth = 0  # A large constant, which the frame information gives.
            # libgcc's assembly only pushes and pops, so its instructions are figures enough.
            if growth != 0 and before == "absent" and not function.name.startswith("__aeabi_"):
                function.doubt = "has no call frame information"
            elif growth is None:
                function.doubt = "has a frame of variable size"
            elif growth and not (isinstance(after, int) and after >= declared + growth):
                undeclared += growth
                if _may_repeat(instruction.address, code):
                    function.doubt = "grows its frame in a loop"
            held[instruction.address] = declared + undeclared
        return held

    def _exits(self, function: Function, code: list[_Instruction]) -> Iterator[tuple[int, int | None]]:
        """A jump into the middle of another function counts as a call of the whole."""
        for index, instruction in enumerate(code):
            address, name, operands = instruction
            calls = bool(_CALL.fullmatch(name))
            if not (calls or _JUMP.fullmatch(name) or operands.startswith("pc,")):
                continue
            if target := _TARGET.match(operands):
                owner = self.starts[bisect_right(self.starts, int(target[1], 16)) - 1]
                if owner != function.address or (calls and owner == int(target[1], 16)):
                    yield address, owner
            elif not (_RETURN.fullmatch(str(instruction)) or _is_switch(instruction, code[:index][-3:])):
                yield address, None
        last = next((i for i in reversed(code) if not _PADDING.fullmatch(str(i))), None)
        following = bisect_right(self.starts, function.address)
        # Assembly may run on into the next symbol. Compiled code ends in a call that never returns.
        if last and not _ENDS_FLOW.fullmatch(str(last)) and following < len(self.starts):
            yield last.address, self.starts[following]


def _is_switch(jump: _Instruction, before: list[_Instruction]) -> bool:
    """A jump through a table in the function, or to an address made from the program counter."""
    computed = re.fullmatch(r"ldr pc, \[\w+, \w+, lsl #2\]|mov pc, \w+", str(jump))
    from_counter = any(re.fullmatch(r"add \w+, pc, #\d+", str(instruction)) for instruction in before)
    return bool(_SWITCH.fullmatch(str(jump)) or (computed and from_counter))


def _may_repeat(address: int, code: list[_Instruction]) -> bool:
    for instruction in (later for later in code if later.address > address):
        target = _JUMP.fullmatch(instruction.name) and _TARGET.match(instruction.operands)
        if target and code[0].address < int(target[1], 16) <= address:
            return True
    return any(_SWITCH.fullmatch(str(earlier)) for earlier in code if earlier.address < address)


def read_call_graph(elf: Path) -> dict[int, Function]:
    """By address."""
    return _Reader(elf).functions


@dataclass(frozen=True)
class Step:
    function: str
    bytes: int


def _direct(_: Function, call: Call) -> set[int] | None:
    return None if call.target is None else {call.target}


@dataclass(frozen=True)
class Depth:
    bytes: int
    path: tuple[Step, ...]
    doubt: tuple[str, int] | None  # the first reason why it may be deeper, and the address to blame


def deepest(
    functions: Mapping[int, Function],
    root: int,
    targets: Callable[[Function, Call], set[int] | None] = _direct,
) -> Depth:
    """Depth first, with a stack of its own, since the user's chains of calls may be of any length."""
    done: dict[int, Depth] = {}
    pending, entered = [root], set()
    while pending:
        function = functions[pending[-1]]
        calls = [(call, targets(function, call)) for call in function.calls]
        if function.address not in entered:
            entered.add(function.address)
            pending += [target for _, found in calls for target in found or () if target not in entered]
            continue
        if pending.pop() in done:
            continue
        most = function.frame
        path: tuple[Step, ...] = (Step(function.name, most),)
        doubts = [(f"{function.name} {function.doubt}", function.address)] if function.doubt else []
        for call, found in calls:
            if found is None:
                doubts.append((f"{function.name} makes an indirect call", call.site))
            for target in sorted(found or ()):
                callee = done.get(target)
                if not callee:
                    doubts.append((f"recursion: {function.name} calls {functions[target].name}", call.site))
                    continue
                doubts += [callee.doubt] if callee.doubt else []
                if call.held + callee.bytes > most:
                    most, path = call.held + callee.bytes, (Step(function.name, call.held), *callee.path)
        done[function.address] = Depth(most, path, doubts[0] if doubts else None)
    return done[root]


def largest_frame(elf: Path) -> int | None:
    """None if some function's frame has no fixed size."""
    return _Frames(elf).largest()
