"""Which script of bench/system runs a row on a board. A compact board has no room for all in one."""

from collections.abc import Sequence

from patina_rtos.bench.rows import ROWS, Variant
from patina_rtos.board import Board
from patina_rtos.diagnostics import CompositionError, Diagnostic, quote

_WITH_PEER = ("invocation", "switch_", "channel_", "copy_")


def _obstacle(row: str, board: Board) -> str | None:
    leds = board.chip.driven.get("leds", ())
    if row == "led" and not any(device.address in leds for device in board.devices.values()):
        return 'it has no device for driver = "leds"'
    if row.endswith("_1k") and (board.compact or board.call_size < 1024):
        return "it has no room for messages of 1 KiB"
    return None


def rows_on(board: Board) -> list[str]:
    return [row for row in ROWS if not _obstacle(row, board)]


def _script_of(row: str, board: Board) -> str:
    if row == "led":
        return "led"
    if not board.compact:
        return "system"
    return "compact-peer" if row.startswith(_WITH_PEER) else "compact-threads"


def check_fit(rows: Sequence[str], board: Board, variant: Variant) -> None:
    if variant != "plain" and board.compact:
        message = f"--{variant} needs more threads and memory than the compact board {board.name} has"
        raise CompositionError(Diagnostic(None, message, "choose a larger board with --board"))
    for row in rows:
        if obstacle := _obstacle(row, board):
            raise CompositionError(
                Diagnostic(None, f"board {board.name} cannot run {quote(row)}: {obstacle}")
            )
    if variant != "plain" and list(rows) == ["led"]:
        raise CompositionError(Diagnostic(None, f"'led' has a system of its own, which takes no --{variant}"))


def share_out(rows: Sequence[str], board: Board, variant: Variant) -> dict[str, list[str]]:
    """The rows by the stem of their script. Only system.toml has the load and the crowd."""
    check_fit(rows, board, variant)
    shares: dict[str, list[str]] = {}
    for row in rows:
        shares.setdefault(_script_of(row, board), []).append(row)
    return shares if variant == "plain" else {"system": shares["system"]}
