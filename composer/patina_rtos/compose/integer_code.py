"""Keeps functions without floating point out of the FPU.

GCC likes to move 64-bit integers through the FPU's registers. A thread that does so takes the FPU from
another, which costs both a trap. No flag stops that and still allows floats, but an attribute does, for one
function. So an object that has such functions is compiled again, with a declaration added for each.

GCC refuses the attribute for a function that does need the FPU. Whatever fails here, the object that was
already there stays, and is right. Ninja starts this for each source, so it imports little.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

_FPU_INSTRUCTION = re.compile(r"\t(v[a-z]+)\b(.*)")
_MOVES = ("vldr", "vstr", "vmov")
_SAVES = ("vpush", "vpop", "vldm", "vstm")
#: A further declaration could undo what these say.
_OWN_OPTIONS = re.compile(r'#pragma GCC (target|optimize)|\b(__)?(target|optimize)(__)? *\( *["0-9]')


def _run(command: list[str], text: str = "") -> subprocess.CompletedProcess[str]:
    english = os.environ | {"LC_ALL": "C"}
    return subprocess.run(command, input=text, capture_output=True, encoding="latin-1", env=english)


def _may_move_integers(disassembly: str) -> bool:
    """Whether some function uses the FPU and calculates nothing in it."""
    functions = (_FPU_INSTRUCTION.findall(text) for text in disassembly.split(">:\n"))
    return any(used and all(name.startswith(_MOVES + _SAVES) for name, _ in used) for used in functions)


def _moving_only_integers(assembly: str) -> set[str]:
    """The functions by their names in C. GCC marks the move of an integer with a comment."""
    pieces = re.split(r"^\t\.type\t(\w+)\S*, %function$", assembly, flags=re.MULTILINE)
    integer, floating = set(), set()
    for function, text in zip(pieces[1::2], pieces[2::2], strict=True):
        for name, operands in _FPU_INSTRUCTION.findall(text):
            if operands.endswith("@ int"):
                integer.add(function)
            elif not name.startswith(_SAVES):
                floating.add(function)
    return integer - floating


def _restricting(functions: set[str]) -> str:
    attribute = '__attribute__((target("general-regs-only")))'
    return "".join(f"__typeof__({name}) {name} {attribute};\n" for name in sorted(functions))


def keep_out_of_fpu(tools: str, target: str, source: str, command: list[str]) -> None:
    """`tools` is what the names of objdump and nm begin with."""

    def exports(file: str) -> str:
        """Without a target, nm first loads every plugin that the machine has."""
        options = ["--target=elf32-littlearm", "--extern-only", "--defined-only", "--just-symbols"]
        return _run([f"{tools}nm", *options, file]).stdout

    if not _may_move_integers(_run([f"{tools}objdump", "-d", target]).stdout):
        return
    preprocessed = _run([*command, "-w", "-E", source]).stdout
    if _OWN_OPTIONS.search(preprocessed):
        return
    again, second = [*command, "-w", "-x", "cpp-output", "-"], f"{target}.integer"
    functions = _moving_only_integers(_run([*again, "-g0", "-S", "-o", "-"], preprocessed).stdout)
    while functions:
        done = _run([*again, "-c", "-o", second], preprocessed + _restricting(functions))
        if done.returncode == 0:
            # A declaration can turn an inline function into an external one.
            if exports(second) == exports(target):
                Path(second).replace(target)
            return
        refused = functions.intersection(re.findall(r"'(\w+)[.']", done.stderr))
        functions = functions - refused if refused else set()


if __name__ == "__main__":
    keep_out_of_fpu(sys.argv[1], sys.argv[2], sys.argv[3], sys.argv[4:])
