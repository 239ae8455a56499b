"""Facts that the C sources define, read from the headers that define them."""

import re
from collections.abc import Iterator

from patina_rtos.paths import SOURCE_ROOT

_NUMBER = r"(0x[0-9A-F]+|\d+)u?"


def _text(header: str) -> str:
    return re.sub(r"/\*.*?\*/", "", (SOURCE_ROOT / header).read_text(encoding="utf-8"), flags=re.DOTALL)


def _enumerators(text: str) -> Iterator[tuple[str, int]]:
    """Up to the first of each enum whose value is more than a plain number."""
    for body in re.findall(r"\benum\s*\w*\s*\{(.*?)\}", text, re.DOTALL):
        value = -1
        for item in body.split(","):
            if not (found := re.fullmatch(rf"(\w+)(?: = {_NUMBER})?", item.strip())):
                break
            value = int(found[2], 0) if found[2] else value + 1
            yield found[1], value


def numbers(*headers: str) -> dict[str, int]:
    text = "".join(map(_text, headers))
    macros = re.findall(rf"^#define (\w+) +{_NUMBER} *$", text, re.MULTILINE)
    return {name: int(value, 0) for name, value in macros} | dict(_enumerators(text))


def string(header: str, macro: str) -> str:
    [found] = re.findall(rf'^#define {macro} +"(.*)"', _text(header), re.MULTILINE)
    return str(found)


ABI = numbers(
    "interfaces/api/patina/memory.h",
    "interfaces/api/patina/thread.h",
    "interfaces/chip/console.h",
    "interfaces/component/plan.h",
    "interfaces/kernel/abi.h",
    "interfaces/kernel/entry_table.h",
    "interfaces/kernel/trace.h",
    "interfaces/sched/sched.h",
    "lib/handle/handle.h",
    "lib/queue/queue.h",
    "lib/ringbuf/ring.h",
    "kernel/arch/armv7a/arch_types.h",
)
HANDLER_STATE_BYTES = numbers("interfaces/api/patina/bpf.h")["PATINA_HANDLER_STATE_SIZE"]
MPU = numbers("kernel/arch/armv7m/arch_types.h", "kernel/arch/armv7m/registers.h")

#: Those of the MMU.
PAGE = ABI["PAGE_SIZE"]
SECTION = ABI["SPACE_TABLE_SPAN"]


def handle_id(kind: str, index: int) -> int:
    return ABI[f"KIND_{kind}"] << ABI["HANDLE_KIND_SHIFT"] | index


def power_of_two(count: int) -> int:
    """The size of a handle table with room for `count` entries."""
    return 1 << max(count - 1, 0).bit_length()
