"""The keys of a script and the values that each takes. A key left None takes the board's default."""

from typing import Annotated, Any, Literal

from pydantic import Field

from patina_rtos.board import DEFAULT_BOARD
from patina_rtos.build_tables import CompilerTable, LibraryBuildTable, NeedsTable
from patina_rtos.cpus import PredictorFlush
from patina_rtos.device import DeviceTable
from patina_rtos.limits import (
    DEPTH,
    HANDLER_COST,
    MAX_CHIP_WATCHDOG_NS,
    MAX_HANDLER_INTERVAL_NS,
    MAX_PRIORITY,
    MAX_STACK,
    MESSAGE_SIZE,
    MIN_CHIP_WATCHDOG_NS,
    MIN_HANDLER_INTERVAL_NS,
    MIN_PATIENCE_NS,
    MIN_PRIORITY,
    SLOT_BYTES,
    UPDATE_KEYS,
)
from patina_rtos.tables import (
    Duration,
    Extent,
    Size,
    Table,
    Text,
    Texts,
    between,
    duration_from,
    size_between,
)
from patina_rtos.units import format_duration

EVERY_COMPONENT = "*"

_Priority = Annotated[int, between(MIN_PRIORITY, MAX_PRIORITY)]
_SlotSize = Annotated[Size, size_between(1, SLOT_BYTES)]
_ChipWatchdog = Annotated[Duration, between(MIN_CHIP_WATCHDOG_NS, MAX_CHIP_WATCHDOG_NS, format_duration)]


class SystemTable(CompilerTable):
    name: Text | None = None
    board: Text = DEFAULT_BOARD
    scheduler: Text = "fixed-priority"
    exit_with: Text | None = None
    flush_predictor: PredictorFlush = Field(
        default="applications", description="When a Cortex-A forgets the branches that it has learnt."
    )
    watchdog: _ChipWatchdog | None = Field(
        default=None, description="The chip resets itself if the system stands still for this long."
    )
    on_halt: Literal["idle", "reboot"] = Field(
        default="idle", description='What follows a panic, a vital fault or on_fault = "halt".'
    )
    update_keys: list[Text] = Field(
        default=[], max_length=UPDATE_KEYS, description="Files with the public keys whose updates it accepts."
    )


class SlotTable(Table):
    code: _SlotSize = Field(description="For its code, its constants and its initial data.")
    data: _SlotSize = Field(description="For its static variables.")
    trial: Annotated[Duration, duration_from(MIN_PATIENCE_NS)] = Field(
        default_factory=lambda: 10**10, description="The time that new code has to confirm itself."
    )
    thread_local: Annotated[Size, size_between(1, MAX_STACK)] | None = Field(
        default=None, description="For each thread's thread-local variables."
    )


class HandlerTable(Table):
    cost: Annotated[int, between(1, HANDLER_COST)] = Field(
        description="The most native instructions of one run."
    )
    min_interval: Annotated[
        Duration, between(MIN_HANDLER_INTERVAL_NS, MAX_HANDLER_INTERVAL_NS, format_duration)
    ] = Field(description="An interrupt that comes sooner after the last stays masked until then.")


class PackageKeys(Table):
    package: Text | None = Field(
        default=None, description="A shipped package's name, or a folder if it has a /."
    )
    options: dict[str, Any] = Field(default={}, description="Those that the package defines.")
    source: Text | None = Field(
        default=None, description="A folder with your own copy of the package's outside source."
    )


class LibraryTable(LibraryBuildTable, PackageKeys):
    """Code that components link, each with state of its own."""


class ComponentTable(NeedsTable, PackageKeys):
    """An application. It needs `sources`, `libraries`, a `crate`, a `package` or a `slot`."""

    crate: Text | None = Field(default=None, description="A folder with the Cargo.toml of a no_std library.")
    priority: _Priority = 10
    max_priority: _Priority | None = None
    uses: list[Text] = Field(default=[])
    access: dict[str, dict[str, Any]] = Field(
        default={}, description="For each used server, rights that its package defines."
    )
    starts: list[Text] = Field(default=[])
    devices: list[Text] = Field(default=[])
    may_reboot: bool = Field(default=False, description="The right to call patina_system_reboot().")
    may_inspect: bool = Field(default=False, description="The right to look at all components and threads.")
    may_restart: list[Text] = Field(default=[], description='The components that it may restart; "*" is all.')
    stdin: bool = Field(default=False, description="It reads the console's input. One component at most.")
    sealed: bool = Field(default=False, description="No manager can reach its memory or its registers.")
    slot: SlotTable | None = Field(default=None, description="It can be replaced while the system runs.")
    updates: list[Text] = Field(default=[], description="The slots that it may fill.")
    handlers: dict[str, HandlerTable] = Field(
        default={}, description="For each device, the right to attach an eBPF program."
    )
    driver: Text | None = Field(
        default=None, description="Another spelling of `package`, for a shipped driver."
    )
    baud: int | None = Field(default=None, description="Another spelling of options.baud.")
    pins: dict[str, Any] = Field(
        default={}, description="Another spelling of `access`, for the server of pins."
    )


class ChannelTable(Table):
    sender: Text = Field(alias="from")
    receiver: Text = Field(alias="to")
    message_size: Annotated[Size, size_between(1, MESSAGE_SIZE)] | None = None
    depth: Annotated[int, between(1, DEPTH)] | None = None
    transport: Literal["shared", "copy"] = "shared"


class RegionTable(Table):
    write: list[Text] = Field(default=[])
    read: list[Text] = Field(default=[])
    size: Extent | None = None


class TaskTable(Table):
    component: Text = Field(description="The component whose thread this is.")
    period: Annotated[Duration, duration_from(1)] = Field(description="The least time between two releases.")
    wcet: Annotated[Duration, duration_from(1)] = Field(description="The most CPU time of one job.")
    deadline: Annotated[Duration, duration_from(1)] | None = Field(
        default=None, description="Default: the period."
    )
    priority: _Priority | None = Field(default=None, description="Default: the component's.")
    critical_section: Annotated[Duration, duration_from(0)] = Field(
        default_factory=int, description="The longest time for which a job holds a mutex."
    )
    slice: Annotated[Duration, duration_from(0)] | None = Field(
        default=None, description="Its thread's; 0 for none."
    )


class Script(Table):
    """The whole format. `Script.model_json_schema()` describes it to an editor."""

    imports: Texts = Field(default=[], alias="import", description="Scripts to read first. This one wins.")
    system: SystemTable = Field(default_factory=SystemTable)
    library: dict[str, LibraryTable] = Field(default={})
    component: dict[str, ComponentTable] = Field(default={})
    channel: dict[str, ChannelTable] = Field(default={})
    region: dict[str, RegionTable] = Field(default={})
    device: dict[str, DeviceTable] = Field(default={})
    task: dict[str, TaskTable] = Field(default={}, description="Periodic threads, for `patina report`.")
