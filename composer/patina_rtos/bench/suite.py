"""Builds bench/system for a choice of rows, and boots a system to collect its series."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from patina_rtos import qemu
from patina_rtos.bench.log import Measurement, emulation_record, read_log
from patina_rtos.bench.results import Samples
from patina_rtos.bench.scripts import share_out
from patina_rtos.bench.variants import (
    CROWD_READY,
    CROWD_SERIES,
    CROWD_TIMERS,
    CROWD_WAITING,
    CROWDS,
    FEATURES,
)
from patina_rtos.board import DEFAULT_BOARD, Board, load_board
from patina_rtos.compose import Image, build_system
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where, quote
from patina_rtos.emulator_console import print_remark
from patina_rtos.model import Component, System
from patina_rtos.paths import SOURCE_ROOT, shipped
from patina_rtos.script import load_system

DEFAULT_TIMEOUT = 1800.0
#: Unless the user asks for a number: of a plain row or a disturbed wake-up, and of any other row.
SAMPLES, FEWER_SAMPLES = 10_000, 1_000

#: What bench/system's periods are written for.
_USUAL_SHIFT = 5
#: The most samples that the runner holds at once.
_BATCH, _COMPACT_BATCH = 10_000, 250
#: In nanoseconds at the usual shift. A batch of FEWER_SAMPLES takes less than the budget.
_BUDGET, _PERIOD = 900_000_000, 1_000_000_000
_FOLDER = SOURCE_ROOT / "bench/system"
#: By compatible string, the folder of a raiser.h that can make such a device interrupt.
_RAISERS = shipped("bench/system/raisers", "raiser.h")
#: The same for a timer that a handler can read.
_STOPWATCHES = shipped("bench/system/stopwatches", "stopwatch.h")


def icount_shift(board: Board) -> int:
    """The least at which an instruction takes over two ticks of the clock, so that counts are exact."""
    return (2 * 10**9 // board.timer_hz).bit_length()


def suite_systems(
    rows: Sequence[str], samples: int | None, variant: str = "plain", board_name: str = DEFAULT_BOARD
) -> dict[str, System]:
    """The systems that between them run the rows, by the stem of their scripts."""
    return {
        stem: _varied(_fitted(_loaded(stem, board_name), share, samples, variant), variant)
        for stem, share in share_out(rows, load_board(board_name), variant).items()
    }


def _loaded(stem: str, board_name: str) -> System:
    """The right to a handler brings a component into the system, so it cannot be given afterwards."""
    settings: dict[str, object] = {}
    if stem == "handlers":
        board = load_board(board_name)
        raiser, raisers_folder = _spare_device(board, _RAISERS)
        stopwatch, stopwatches_folder = _spare_device(board, _STOPWATCHES, raiser)
        settings = {
            "devices": [raiser, stopwatch],
            "include": [str(raisers_folder), str(stopwatches_folder)],
            f"handlers.{raiser}.cost": 20,
            f"handlers.{raiser}.min_interval": "1us",
            "defines.RAISER": f'"{raiser}"',
            "defines.STOPWATCH": f'"{stopwatch}"',
        }
    overrides = [
        f"component.runner.{key}={json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()
    ]
    return load_system(_FOLDER / f"{stem}.toml", board_name, overrides)


def _defining(component: Component, defines: Mapping[str, object]) -> Component:
    return replace(component, defines={**component.defines, **{k: str(v) for k, v in defines.items()}})


def _fitted(system: System, rows: Sequence[str], samples: int | None, variant: str) -> System:
    """With a runner that takes these samples on this board."""
    board, runner = system.board, system.components["runner"]
    batch = _COMPACT_BATCH if board.compact else _BATCH
    defines: dict[str, object] = {
        "ROWS": f'" {" ".join([*rows, *CROWD_SERIES])} "',
        "SAMPLES": samples or (SAMPLES if variant == "plain" else FEWER_SAMPLES),
        "WAKE_UP_SAMPLES": samples or (SAMPLES if variant in ("plain", "load") else FEWER_SAMPLES),
        "BATCH": min(batch, FEWER_SAMPLES) if variant in FEATURES else batch,
        "SETTLE_MS": 1 if board.benchmarked_in_qemu else 1000,
    }
    if any(source.name == "interrupt.c" for source in runner.sources):
        device, folder = _spare_device(board, _RAISERS)
        runner = replace(runner, devices=(device,), include=(folder,))
        defines["RAISER"] = f'"{runner.devices[0]}"'
    if crowd := CROWDS.get(variant):
        defines |= {
            "CROWD_SLEEPERS": crowd.sleepers,
            "CROWD_PRIORITIES": crowd.priorities,
            "CROWD_WAITING": CROWD_WAITING,
            "CROWD_READY": CROWD_READY,
            "CROWD_TIMERS": CROWD_TIMERS,
        }
        threads = runner.limits.threads + crowd.sleepers + CROWD_WAITING + CROWD_READY
        limits = replace(runner.limits, threads=threads, timers=runner.limits.timers + CROWD_TIMERS)
        runner = replace(runner, limits=limits)
    return replace(system, components={**system.components, "runner": _defining(runner, defines)})


def _varied(system: System, variant: str) -> System:
    """With what bench/system/variant.h expects, and what only a script can say."""
    slowness = 1 << max(icount_shift(system.board) - _USUAL_SHIFT, 0)
    budget, period = (_BUDGET * slowness, _PERIOD * slowness) if variant == "budget" else (None, None)
    defines = {
        "VARIANT": f'"{variant}"',
        "SLOWNESS": slowness,
        "BUDGET_PERIOD": f"{period or 0}ull",
        **{f"WITH_{name.upper()}": int(variant == name) for name in FEATURES if name != "budget"},
        "UNDER_LOAD": int(variant == "load"),
        "IN_A_CROWD": int(variant in CROWDS),
    }
    components = {
        name: replace(_defining(component, defines), budget=budget, period=period)
        for name, component in system.components.items()
    }
    return replace(system, components=components, scheduler="edf" if variant == "edf" else system.scheduler)


def _spare_device(board: Board, folders: Mapping[str, Path], taken: str | None = None) -> tuple[str, Path]:
    for name, device in board.devices.items():
        for kind in device.compatible:
            if kind in folders and name not in (board.console, taken) and device.irqs:
                return name, folders[kind]
    kinds = " or ".join(map(quote, folders))
    message = f"the benchmarks need a spare device with an interrupt on board {board.name}, a {kinds}"
    raise CompositionError(Diagnostic(None, message))


def measure(
    rows: Sequence[str],
    samples: int | None,
    variant: str,
    board_name: str,
    out: Path,
    on_series: Callable[[], None] = lambda: None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Measurement:
    """Builds and boots each system that the rows need. The variant must have one of them."""
    series: Samples = {}
    for stem, system in suite_systems(rows, samples, variant, board_name).items():
        marks = [mark for mark in (stem, variant) if mark not in ("system", "plain")]
        log = out / ("-".join(["console", *marks]) + ".log")
        image = build_system(system, out / "work" / f"{stem}-{variant}")
        measurement = collect(system, image, log, on_series=on_series, timeout=timeout)
        series |= measurement.series
    return replace(measurement, series={row: series[row] for row in (*rows, *CROWD_SERIES) if row in series})


def collect(
    system: System,
    image: Image,
    log: Path,
    *,
    on_series: Callable[[], None] = lambda: None,
    on_line: Callable[[str], None] = lambda _: None,
    timeout: float = DEFAULT_TIMEOUT,
    extra_args: Sequence[str] = (),
    network: qemu.Attachment = qemu.NO_NETWORK,
    on_remark: Callable[[str], None] = print_remark,
) -> Measurement:
    """Boots the image, keeps its console in `log`, and reads the series from there."""
    shift = icount_shift(system.board)
    with log.open("w", encoding="utf-8", buffering=1) as file:

        def keep(line: str) -> None:
            print(line, file=file)
            on_line(line)
            if "] measure/" in line and " end " in line:
                on_series()

        keep(emulation_record(1 << shift, system.board.cpu))
        try:
            status = qemu.boot(
                image.elf,
                system.board,
                on_line=keep,
                timeout=timeout,
                icount_shift=shift,
                extra_args=extra_args,
                network=network,
                on_remark=on_remark,
            )
        except TimeoutError as error:
            raise CompositionError(Diagnostic(Where(log), f"timed out: {error}")) from error
    if status != 0:
        raise CompositionError(
            Diagnostic(Where(log), f"the system ended with status {status}; this is its log")
        )
    return read_log(log)
