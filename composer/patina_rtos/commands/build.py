"""patina build"""

import contextlib
import os
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from patina_rtos import images
from patina_rtos.commands import check
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where, quote
from patina_rtos.model import System
from patina_rtos.sbom import write_sbom
from patina_rtos.script import find_script, load_system

if TYPE_CHECKING:
    from patina_rtos.compose import Image

_ELF, _FLAT, _SBOM = "system.elf", "system.bin", "sbom.spdx.json"


def add_arguments(parser: ArgumentParser) -> None:
    add_compose_arguments(parser)
    parser.add_argument("--fsbl", metavar="FILE", type=Path, help="also write a BOOT.BIN with this FSBL")
    parser.add_argument("--bitstream", metavar="FILE", type=Path, help="put this FPGA design in BOOT.BIN")


def add_compose_arguments(parser: ArgumentParser) -> None:
    check.add_script_arguments(parser)
    parser.add_argument("--out", metavar="DIR", type=Path, help="default: build/BOARD beside the script")


def run(options: Namespace) -> int:
    system, out = _load(options)
    with _no_image_on_failure([out]):
        _check_boot_files(system, options.fsbl, options.bitstream)
        image = _build(system, out)
        _warn_of_overflows(image)
        write_sbom(system, image.elf, out / _SBOM)
        written = [image.elf]
        if system.board.chip.flash:
            written += [out / _FLAT, images.write_hex(system.board, out)]
        elif not system.board.emulated:
            written += _write_uboot_images(system, out)
        if options.fsbl:
            written.append(images.write_boot_bin(system.board, out, options.fsbl, options.bitstream))
    for path in written:
        print(Where(path))
    return 0


def compose(options: Namespace) -> tuple[System, "Image"]:
    """Build what the options name, without the boot images and so without their tools."""
    system, out = _load(options)
    with _no_image_on_failure([out]):
        return system, _build(system, out)


def _write_uboot_images(system: System, out: Path) -> list[Path]:
    """A board with semihosting may well run only in QEMU, so it builds without these images' tools too."""
    if system.board.semihosting and not all(map(shutil.which, ("mkimage", "dtc"))):
        print(Diagnostic(None, "warning: no images for U-Boot, which need mkimage and dtc"), file=sys.stderr)
        return []
    return images.write_uboot_images(system.board, out)


def default_folder(system: System) -> Path:
    return system.script.parent / "build" / system.board.name


def _load(options: Namespace) -> tuple[System, Path]:
    script = find_script(options.script)
    out = options.out and options.out.absolute()
    # A script that cannot be read does not say which board's folder is its own.
    with _no_image_on_failure([out] if out else list(script.parent.glob("build/*"))):
        system = load_system(script, options.board, options.set)
    return system, out or default_folder(system)


def _check_boot_files(system: System, fsbl: Path | None, bitstream: Path | None) -> None:
    if bitstream and not fsbl:
        raise CompositionError(Diagnostic(None, "--bitstream needs --fsbl, which loads it"))
    if fsbl and system.board.chip.flash:
        raise CompositionError(Diagnostic(None, f"--fsbl: board {system.board.name} starts from its flash"))
    if fsbl and system.board.emulated:
        message = f"--fsbl: board {system.board.name} is an emulator, which has no boot ROM"
        raise CompositionError(Diagnostic(None, message, "choose a real one with --board"))
    if fsbl:
        images.check_fsbl(system.board, fsbl)
    if bitstream:
        images.check_bitstream(system.board, bitstream)


def _build(system: System, out: Path) -> "Image":
    from patina_rtos.compose import build_system

    before = (out / _FLAT).read_bytes() if os.path.isfile(out / _FLAT) else None
    image = build_system(system, out)
    if (out / _FLAT).read_bytes() != before:
        images.remove_images(out)
        (out / _SBOM).unlink(missing_ok=True)
    _warn_of_idle_components(image)
    return image


def _warn_of_idle_components(image: "Image") -> None:
    """A forgotten source or a misspelt main() links, and the system would end at once with 0."""
    graph = image.plan.layout.graph
    for name, application in graph.applications.items():
        if not (application.has_main or application.provides or "patina_init" in application.probe.symbols):
            message = f"warning: {quote(name)} has no main() or patina_init(), and provides nothing"
            print(Diagnostic(graph.system.where("component", name, "sources"), message), file=sys.stderr)


def _warn_of_overflows(image: "Image") -> None:
    from patina_rtos.report.stacks import overflow_warnings

    for warning in overflow_warnings(image):
        print(warning, file=sys.stderr)


@contextlib.contextmanager
def _no_image_on_failure(folders: list[Path]) -> Iterator[None]:
    """An old image could pass for the script's."""
    try:
        yield
    except BaseException:
        for folder in filter(os.path.isdir, folders):
            images.remove_images(folder)
            for name in (_ELF, _FLAT, _SBOM):
                (folder / name).unlink(missing_ok=True)
        raise
