"""The keys of a script and the values that each takes. A key left None takes the board's default."""

import math
import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from patina_rtos.board import DEFAULT_BOARD
from patina_rtos.diagnostics import quote
from patina_rtos.limits import (
    CALL_SIZE,
    DEPTH,
    GPIO_PINS,
    MAX_PRIORITY,
    MESSAGE_SIZE,
    MIN_BUDGET_NS,
    MIN_PERIOD_NS,
    MIN_PRIORITY,
    RESTARTS,
)
from patina_rtos.tables import (
    DeviceTable,
    Duration,
    Extent,
    LimitsTable,
    Memory,
    Size,
    Stack,
    Table,
    Text,
    between,
    duration_from,
    size_between,
)

_DEEPEST_RECURSION = 1_000_000


def _macro_text(value: object) -> str:
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, float) and math.isfinite(value):
        return repr(value)
    if isinstance(value, str) and not re.search(r"[\0\r\n]", value):
        return value
    raise ValueError("must be a finite number, true, false or one line of C in a string")


def _macro_names(defines: dict[str, str]) -> dict[str, str]:
    for name in defines:
        if not (name.isascii() and name.isidentifier()):
            raise ValueError(f"defines {quote(name)}, which is not a C identifier")
    return defines


def _one_flag(flag: str) -> str:
    """GCC would take "-DA=1 -DB=2" for one macro, in silence."""
    if re.search(r"\s--?[A-Za-z]", flag) and '"' not in flag:
        raise ValueError("holds several flags; give each an entry of its own")
    return flag


def _pin(value: object) -> object:
    if value == "led" or (type(value) is int and 0 <= value < GPIO_PINS):
        return value
    raise ValueError(f'must be a number from 0 to {GPIO_PINS - 1}, or "led"')


_Pin = Annotated[int | str, BeforeValidator(_pin)]
_MacroText = Annotated[str, BeforeValidator(_macro_text, json_schema_input_type=str | int | float | bool)]
_Priority = Annotated[int, between(MIN_PRIORITY, MAX_PRIORITY)]


class SystemTable(Table):
    name: Text | None = None
    board: Text = DEFAULT_BOARD
    scheduler: Text = "fixed-priority"
    exit_with: Text | None = None


class PinsTable(Table):
    write: list[_Pin] = Field([])
    read: list[_Pin] = Field([])


class ComponentTable(Table):
    sources: list[Text] = Field([], min_length=1, description="Required, except with `driver`.")
    driver: Literal["uart", "gpio", "leds"] | None = None
    baud: Annotated[int, between(50, 10**8)] | None = None
    pins: PinsTable = Field(default_factory=lambda: PinsTable(write=[], read=[]))
    include: list[Text] = Field([])
    defines: Annotated[dict[str, _MacroText], AfterValidator(_macro_names)] = Field({})
    cflags: list[Annotated[Text, AfterValidator(_one_flag)]] = Field([])
    libraries: list[Text] = Field([])
    priority: _Priority = 10
    max_priority: _Priority | None = None
    stack: Stack | None = None
    memory: Memory | None = None
    limits: LimitsTable = Field(default_factory=LimitsTable)
    budget: Annotated[Duration, duration_from(MIN_BUDGET_NS)] | None = None
    period: Annotated[Duration, duration_from(MIN_PERIOD_NS)] | None = None
    provides: list[Text] = Field([])
    call_size: Annotated[Size, size_between(1, CALL_SIZE)] | None = Field(
        None, description="Raises the most that its calls carry each way."
    )
    uses: list[Text] = Field([])
    starts: list[Text] = Field([])
    devices: list[Text] = Field([])
    dma_memory: Memory = Field(default_factory=lambda: 64 << 10)
    on_fault: Literal["stop", "restart", "halt"] = "stop"
    max_restarts: Annotated[int, between(0, RESTARTS)] | None = None
    restart_delay: Annotated[Duration, duration_from(0)] = Field(default_factory=lambda: 1_000_000)
    indirect_calls: dict[Text, list[Text]] = Field(
        {}, description="For `patina report`: all that each function can call through pointers."
    )
    recursion: dict[Text, Annotated[int, between(1, _DEEPEST_RECURSION)]] = Field(
        {},
        description="For `patina report`: the most calls of each function that are under way on one stack.",
    )
    critical_section: Annotated[Duration, duration_from(0)] | None = Field(
        None, description="For `patina report`: the longest time for which any thread holds a mutex in it."
    )


class ChannelTable(Table):
    sender: Text = Field(alias="from")
    receiver: Text = Field(alias="to")
    message_size: Annotated[Size, size_between(1, MESSAGE_SIZE)] | None = None
    depth: Annotated[int, between(1, DEPTH)] | None = None
    transport: Literal["shared", "copy"] = "shared"


class RegionTable(Table):
    write: list[Text] = Field([])
    read: list[Text] = Field([])
    size: Extent | None = None


class TaskTable(Table):
    component: Text = Field(description="The component whose thread this is.")
    period: Annotated[Duration, duration_from(1)] = Field(description="The least time between two releases.")
    wcet: Annotated[Duration, duration_from(1)] = Field(description="The most CPU time of one job.")
    deadline: Annotated[Duration, duration_from(1)] | None = Field(None, description="Default: the period.")
    priority: _Priority | None = Field(None, description="Default: the component's.")
    critical_section: Annotated[Duration, duration_from(0)] = Field(
        default_factory=int, description="The longest time for which a job holds a mutex."
    )
    slice: Annotated[Duration, duration_from(0)] | None = Field(None, description="Its thread's; 0 for none.")


class Script(Table):
    """The whole format. `Script.model_json_schema()` describes it to an editor."""

    system: SystemTable = Field(default_factory=SystemTable)
    component: dict[str, ComponentTable] = Field({})
    channel: dict[str, ChannelTable] = Field({})
    region: dict[str, RegionTable] = Field({})
    device: dict[str, DeviceTable] = Field({})
    task: dict[str, TaskTable] = Field({}, description="Periodic threads, for `patina report`.")
