"""Numbers that the C sources define, read from the headers that define them."""

import re

from patina_rtos.board import Board
from patina_rtos.paths import SOURCE_ROOT

_HEADERS = (
    "interfaces/kernel/abi.h",
    "interfaces/kernel/trace.h",
    "kernel/arch/armv7a/arch_types.h",
    "interfaces/component/plan.h",
    "lib/queue/queue.h",
    "lib/handle/handle.h",
    "interfaces/sched/sched.h",
)


def _numbers(*headers: str) -> dict[str, int]:
    text = "".join((SOURCE_ROOT / header).read_text(encoding="utf-8") for header in headers)
    found = re.findall(r"^#define (\w+) +(0x[0-9A-F]+|\d+)u?\b(?: +/\*.*)?$", text, re.MULTILINE)
    return {name: int(value, 0) for name, value in found}


ABI = _numbers(*_HEADERS)
MPU = _numbers("kernel/arch/armv7m/arch_types.h", "kernel/arch/armv7m/registers.h")

#: Those of the MMU.
PAGE = ABI["PAGE_SIZE"]
SECTION = ABI["SPACE_TABLE_SPAN"]


def profile_folder(board: Board) -> str:
    return "lib/profile/compact" if board.compact else "lib/profile/roomy"


def profile(board: Board) -> dict[str, int]:
    return _numbers(f"{profile_folder(board)}/profile.h")


def power_of_two(count: int) -> int:
    """The size of a handle table with room for `count` entries."""
    return 1 << max(count - 1, 0).bit_length()
