"""The tools and flags that only the system's own build needs."""

from patina_rtos.board import Board
from patina_rtos.compiler import common_flags
from patina_rtos.compose.abi import profile_folder
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.tools import find_tool


def binutil(name: str) -> str:
    return find_tool(f"arm-none-eabi-{name}")


def internal_flags(board: Board) -> list[str]:
    """For code that sees the system's internal headers."""
    chosen = [f"lib/call/arch/{board.chip.arch}", f"lib/soc/{board.soc}", profile_folder(board)]
    chosen += [f"components/capmgr/{board.chip.protection}"]
    folders = [f"-idirafter{SOURCE_ROOT / f}" for f in ("lib", *chosen, "interfaces", "components")]
    return [*common_flags(), *folders, f"-DPATINA_CALL_SIZE={board.call_size}"]
