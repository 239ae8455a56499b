"""patina report"""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from patina_rtos import images
from patina_rtos.commands import check
from patina_rtos.commands.build import default_folder
from patina_rtos.compose import build_system
from patina_rtos.compose.fit import DoesNotFit, Measured
from patina_rtos.diagnostics import Diagnostic, Where
from patina_rtos.report.contents import report_on
from patina_rtos.report.page import render
from patina_rtos.script import load_system
from patina_rtos.script.claims import TooLarge

_PAGE, _DATA = "report.html", "report.json"


def add_arguments(parser: ArgumentParser) -> None:
    check.add_script_arguments(parser)
    parser.add_argument("--out", metavar="DIR", type=Path, help="default: build/BOARD beside the script")


def run(options: Namespace) -> int:
    if options.out:
        _remove_report(options.out)
    excesses: list[Diagnostic] = []
    try:
        system = load_system(options.script, options.board, options.set)
    except TooLarge as refusal:
        system, excesses = refusal.system, list(refusal.diagnostics)
    out: Path = options.out.absolute() if options.out else default_folder(system)
    _remove_report(out)

    try:
        image = build_system(system, out)
        measured = Measured.whole(image.plan, image.parts)
    except DoesNotFit as refusal:
        measured = refusal.measured
        excesses += refusal.diagnostics
    finally:
        if excesses:
            _remove_image(out)
    report = report_on(measured, out, excesses)
    (out / _DATA).write_text(json.dumps(asdict(report), indent=1) + "\n", encoding="utf-8")
    (out / _PAGE).write_text(render(report), encoding="utf-8", errors="backslashreplace")
    for finding in report.findings:
        print(finding, file=sys.stderr)
    if report.verdict == "unproven":
        doubtful = sum(stack.verdict != "fits" for stack in report.stacks)
        print(f"patina: not proven: {doubtful} stack{'s' * (doubtful > 1)} may not fit", file=sys.stderr)
    print(Where(out / _PAGE), Where(out / _DATA), sep="\n")
    return 0 if report.passed else 1


def _remove_image(folder: Path) -> None:
    images.remove_images(folder)
    for name in ("system.elf", "system.bin"):
        (folder / name).unlink(missing_ok=True)


def _remove_report(folder: Path) -> None:
    """An old one could pass for that of a script which no longer builds."""
    for name in (_PAGE, _DATA):
        (folder / name).unlink(missing_ok=True)
