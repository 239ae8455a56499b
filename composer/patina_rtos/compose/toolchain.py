"""The tools and flags that only the system's own build needs."""

from collections.abc import Iterable
from pathlib import Path

from patina_rtos.board import Board
from patina_rtos.compiler import common_flags, compiler
from patina_rtos.managers import CONSOLE, FIRST_APPLICATION, FIRST_PROCESS, MANAGERS
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.tools import find_tool


def binutil(name: str) -> str:
    return find_tool(f"arm-none-eabi-{name}")


def internal_flags(board: Board) -> list[str]:
    """For code that sees the system's internal headers."""
    folders = ("lib", f"lib/call/arch/{board.chip.cpu.arch}", board.profile_folder, "interfaces")
    searched = [f"-idirafter{SOURCE_ROOT / folder}" for folder in folders]
    return [*common_flags(), *searched, f"-DPATINA_CALL_SIZE={board.call_size}"]


def specialist_flags(board: Board, prebuilt_folder: Path) -> list[str]:
    """After an application's. It is the system's own code, and calls the managers as they do each other."""
    return [*internal_flags(board), f"-idirafter{prebuilt_folder}", "-std=gnu2x", "-Wextra"]


def extension_macros(extensions: Iterable[str]) -> list[str]:
    return [f"WITH_{extension.upper()}" for extension in sorted(extensions)]


def leaving_out(**is_needed: object) -> list[str]:
    """The macros that make HAS() false for the features that are not needed."""
    return [f"WITHOUT_{feature}" for feature, needed in is_needed.items() if not needed]


def source_folders(board: Board, part: str) -> list[Path]:
    """Of the kernel or of a manager."""
    cpu = board.chip.cpu
    if part == "kernel":
        kernel = SOURCE_ROOT / "kernel"
        return [kernel, kernel / cpu.protection, kernel / "arch" / cpu.arch, board.chip.folder]
    return [MANAGERS[part].folder, MANAGERS[part].folder / cpu.protection]


def system_compiler(board: Board, prebuilt_folder: Path, part: str | None = None) -> list[str]:
    """For the kernel, a manager, or else the library. Each sees the headers of no other."""
    own = source_folders(board, part) if part else []
    own += [board.chip.folder] * (part == CONSOLE)
    flags = [flag.replace("-idirafter", "-I") for flag in internal_flags(board)]
    flags += [f"-I{folder}" for folder in (prebuilt_folder, *own)]
    flags += ["-std=gnu2x", "-Wextra", "-mgeneral-regs-only"]
    flags += ["-Werror"] * (board.chip.is_shipped or board.chip.folder not in own)
    # The fast paths are short, straight and low on registers: these spare them spills and idle instructions.
    flags += ["-mword-relocations", "-fno-if-conversion", "-fno-if-conversion2", "-fno-schedule-insns"]
    if part == "kernel":  # Its first steps are with the MMU off, where no access may be unaligned.
        flags += ["-mno-unaligned-access"]
    elif part:
        flags += [f"-DOWN_DOMAIN={MANAGERS[part].number}", f"-DDOMAIN_FIRST_APPLICATION={FIRST_APPLICATION}"]
        flags += [f"-DDOMAIN_FIRST_PROCESS={FIRST_PROCESS}"]
    return [*compiler(board), *flags]
