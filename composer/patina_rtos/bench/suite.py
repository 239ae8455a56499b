"""Builds bench/system for a choice of rows, and boots a system to collect its series."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from patina_rtos import qemu
from patina_rtos.bench.log import Measurement, emulation_record, read_log
from patina_rtos.bench.rows import CROWD_THREADS, CROWD_TIMERS, Variant
from patina_rtos.bench.scripts import share_out
from patina_rtos.board import DEFAULT_BOARD, Board, load_board
from patina_rtos.build import Image
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.model import System
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.script import load_system

DEFAULT_TIMEOUT = 1800.0

#: What bench/system's periods are written for.
_USUAL_SHIFT = 5
#: The most samples that the runner holds at once.
_BATCH, _COMPACT_BATCH = 10_000, 250
#: By chip, the devices that bench/system/soc/CHIP/raiser.h can drive.
_RAISERS = {"zynq7000": (0xE000_0000, 0xE000_1000), "mps2": (0x4000_0000, 0x4000_1000)}
_FOLDER = SOURCE_ROOT / "bench/system"


def icount_shift(board: Board) -> int:
    """The least at which an instruction takes over two ticks of the clock, so that counts are exact."""
    return (2 * 10**9 // board.timer_hz).bit_length()


def _batch_size(board: Board) -> int:
    return _COMPACT_BATCH if board.compact else _BATCH


def batches(board: Board, samples: int) -> int:
    return -(-samples // _batch_size(board))


def suite_systems(
    rows: Sequence[str], samples: int, variant: Variant = "plain", board_name: str = DEFAULT_BOARD
) -> dict[str, System]:
    """The systems that between them run the rows, by the stem of their scripts."""
    return {
        stem: _fitted(load_system(_FOLDER / f"{stem}.toml", board_name), share, samples, variant)
        for stem, share in share_out(rows, load_board(board_name), variant).items()
    }


def _fitted(system: System, rows: Sequence[str], samples: int, variant: Variant) -> System:
    board, runner = system.board, system.components["runner"]
    threads, timers = (CROWD_THREADS, CROWD_TIMERS) if variant == "crowd" else (0, 0)
    defines: dict[str, object] = {
        "ROWS": f'" {" ".join(rows)} "',
        "SAMPLES": samples,
        "BATCH": _batch_size(board),
        "SLOWNESS": 1 << max(icount_shift(board) - _USUAL_SHIFT, 0),
        "LOAD": int(variant == "load"),
        "CROWD_THREADS": threads,
        "CROWD_TIMERS": timers,
        "SETTLE_MS": 1 if board.benchmarked_in_qemu else 1000,
    }
    if any(source.name == "interrupt.c" for source in runner.sources):
        runner = replace(runner, devices=(_raiser(board),), include=(_FOLDER / "soc" / board.soc,))
        defines["RAISER"] = f'"{runner.devices[0]}"'
    runner = replace(
        runner,
        defines={**runner.defines, **{name: str(value) for name, value in defines.items()}},
        limits=replace(
            runner.limits, threads=runner.limits.threads + threads, timers=runner.limits.timers + timers
        ),
    )
    return replace(system, components={**system.components, "runner": runner})


def _raiser(board: Board) -> str:
    for name, device in board.devices.items():
        if device.address in _RAISERS[board.soc] and name != board.console and device.irq is not None:
            return name
    addresses = " or ".join(f"{address:#x}" for address in _RAISERS[board.soc])
    message = f"the benchmarks need a spare device with an interrupt at {addresses} on board {board.name}"
    raise CompositionError(Diagnostic(None, message))


def collect(
    system: System,
    image: Image,
    log: Path,
    *,
    on_series: Callable[[], None] = lambda: None,
    timeout: float = DEFAULT_TIMEOUT,
    extra_args: Sequence[str] = (),
    on_remark: Callable[[str], None] = qemu.print_remark,
) -> Measurement:
    """Boots the image, keeps its console in `log`, and reads the series from there."""
    shift = icount_shift(system.board)
    with log.open("w", encoding="utf-8", buffering=1) as file:

        def on_line(line: str) -> None:
            print(line, file=file)
            if "] measure/" in line and " end " in line:
                on_series()

        on_line(emulation_record(1 << shift, system.board.cpu))
        try:
            status = qemu.boot(
                image.elf,
                system.board,
                on_line=on_line,
                timeout=timeout,
                icount_shift=shift,
                extra_args=extra_args,
                on_remark=on_remark,
            )
        except TimeoutError as error:
            raise CompositionError(Diagnostic(Where(log), f"timed out: {error}")) from error
    if status != 0:
        raise CompositionError(
            Diagnostic(Where(log), f"the system ended with status {status}; this is its log")
        )
    return read_log(log)
