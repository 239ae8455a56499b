"""Builds bench/system for a choice of rows, and boots a system to collect its series."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from patina_rtos import qemu
from patina_rtos.bench.log import Measurement, emulation_record, read_log
from patina_rtos.bench.rows import CROWD_THREADS, CROWD_TIMERS, Variant
from patina_rtos.board import Board, load_board
from patina_rtos.build import Image
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.model import System
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.script import load_system

#: An instruction then takes 32 ns, and the clock ticks every 10.
ICOUNT_SHIFT = 5
DEFAULT_TIMEOUT = 1800.0


def suite_system(
    rows: Sequence[str], samples: int, variant: Variant = "plain", board_name: str | None = None
) -> System:
    system = load_system(SOURCE_ROOT / "bench/system/system.toml")
    board = system.board if board_name is None else load_board(board_name)
    threads, timers = (CROWD_THREADS, CROWD_TIMERS) if variant == "crowd" else (0, 0)
    spare = _spare_uart(board)
    defines = {
        "ROWS": f'" {" ".join(rows)} "',
        "SAMPLES": samples,
        "LOAD": int(variant == "load"),
        "CROWD_THREADS": threads,
        "CROWD_TIMERS": timers,
        "SETTLE_MS": 1 if board.semihosting else 1000,
        "SPARE_UART": f'"{spare}"',
    }
    runner = system.components["runner"]
    runner = replace(
        runner,
        defines={name: str(value) for name, value in defines.items()},
        devices=(spare,),
        limits=replace(
            runner.limits, threads=runner.limits.threads + threads, timers=runner.limits.timers + timers
        ),
    )
    return replace(
        system, board=board, devices=board.devices, components={**system.components, "runner": runner}
    )


def _spare_uart(board: Board) -> str:
    for name, device in board.devices.items():
        if device.address in board.chip.uarts and name != board.console and device.irq is not None:
            return name
    raise CompositionError(Diagnostic(None, f"the benchmarks need a second UART on board {board.name}"))


def collect(
    system: System,
    image: Image,
    log: Path,
    *,
    on_series: Callable[[], None] = lambda: None,
    timeout: float = DEFAULT_TIMEOUT,
    extra_args: Sequence[str] = (),
) -> Measurement:
    """Boots the image, keeps its console in `log`, and reads the series from there."""
    with log.open("w", encoding="utf-8", buffering=1) as file:

        def on_line(line: str) -> None:
            print(line, file=file)
            if "] measure/" in line and " end " in line:
                on_series()

        on_line(emulation_record(1 << ICOUNT_SHIFT))
        try:
            status = qemu.boot(
                image.elf,
                system.board,
                on_line=on_line,
                timeout=timeout,
                icount_shift=ICOUNT_SHIFT,
                extra_args=extra_args,
            )
        except TimeoutError as error:
            raise CompositionError(Diagnostic(Where(log), f"timed out: {error}")) from error
    if status != 0:
        raise CompositionError(
            Diagnostic(Where(log), f"the system ended with status {status}; this is its log")
        )
    return read_log(log)
