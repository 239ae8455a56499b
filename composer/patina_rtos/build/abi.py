"""Numbers that the C sources define, read from the headers that define them."""

import re

from patina_rtos.paths import SOURCE_ROOT

_HEADERS = (
    "kernel/include/kernel/abi.h",
    "kernel/include/kernel/trace.h",
    "kernel/arch/armv7a/arch_types.h",
    "lib/runtime/plan.h",
    "lib/runtime/marshal.h",
    "lib/queue/queue.h",
    "lib/handle/handle.h",
    "components/console/backlog.h",
)

ABI: dict[str, int] = {
    name: int(value, 0)
    for header in _HEADERS
    for name, value in re.findall(
        r"^#define (\w+) +(0x[0-9A-F]+|\d+)u?\b(?: +/\*.*)?$",
        (SOURCE_ROOT / header).read_text(encoding="utf-8"),
        re.MULTILINE,
    )
}

PAGE = ABI["PAGE_SIZE"]
SECTION = ABI["SPACE_TABLE_SPAN"]


def round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit


def pages(size: int) -> int:
    return -(-size // PAGE)


def power_of_two(count: int) -> int:
    """The size of a handle table with room for `count` entries."""
    return 1 << max(count - 1, 0).bit_length()
