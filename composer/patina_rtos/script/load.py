"""Resolves a draft into the model, and raises everything that the passes found."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from patina_rtos.board import Board, load_board
from patina_rtos.board_devices import recognise
from patina_rtos.device import Device
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where, did_you_mean, quote, raise_if_any
from patina_rtos.limits import MIN_PRIORITY
from patina_rtos.model import Build, Channel, Component, Handler, Region, Slot, System, Task, Use
from patina_rtos.script.access import grant_access
from patina_rtos.script.builds import Builds, check_code, fields_of
from patina_rtos.script.claims import TooLarge, check_claims
from patina_rtos.script.draft import Draft
from patina_rtos.script.drivers import Drivers
from patina_rtos.script.files import Finder, absolute
from patina_rtos.script.handlers import check_handlers, greedy_handlers, with_translator
from patina_rtos.script.instances import Instances, with_defaults
from patina_rtos.script.layers import Layers
from patina_rtos.script.relations import check_relations
from patina_rtos.script.resources import check_resources
from patina_rtos.script.schema import EVERY_COMPONENT, ComponentTable, RegionTable, TaskTable
from patina_rtos.script.slots import check_slots, idle_slots, read_update_keys, with_writer
from patina_rtos.script.warnings import idle_keys
from patina_rtos.specialists import SPECIALISTS, TRANSLATOR, WRITER

_POLICIES: tuple[Literal["fixed-priority", "edf"], ...] = ("fixed-priority", "edf")


def find_script(path: Path | str) -> Path:
    """The absolute path of a script, given the script or a folder with a system.toml."""
    script = absolute(Path(path, "system.toml") if os.path.isdir(path) else Path(path))
    if not os.path.isfile(script):
        near = (
            (sibling.name for sibling in script.parent.glob("*.toml")) if os.path.isdir(script.parent) else ()
        )
        raise CompositionError(Diagnostic(Where(script), "no such script", did_you_mean(script.name, near)))
    return script


def load_system(path: Path | str, board: str | None = None, overrides: Sequence[str] = ()) -> System:
    """`board` is a built-in name or a path from the current folder, and each override a KEY=VALUE."""
    draft = Draft(Layers(find_script(path), overrides))
    chosen = _choose_board(draft, board)
    system = grant_access(draft, _resolve(draft, chosen or load_board(), binds_devices=bool(chosen)))
    check_code(draft, system)
    draft.diagnostics += check_relations(draft)
    draft.diagnostics += check_slots(draft)
    excesses = list(check_claims(system)) if chosen else []
    if chosen:
        draft.diagnostics += check_resources(draft, system)
        draft.diagnostics += check_handlers(draft, system)
    if system.handlers and not draft.diagnostics:
        translator, system = _specialist(draft, system, TRANSLATOR)
        system = with_translator(system, translator) if translator else system
    if system.slots and not draft.diagnostics:
        writer, system = _specialist(draft, system, WRITER)
        system = with_writer(system, writer) if writer else system
    if any(diagnostic not in excesses for diagnostic in draft.diagnostics):
        raise_if_any([*draft.diagnostics, *excesses])
    warnings = (*draft.findings.warnings, *idle_keys(draft), *idle_slots(draft), *greedy_handlers(system))
    system = replace(system, warnings=warnings)
    if excesses:
        raise TooLarge(system, *excesses)
    return system


def _choose_board(draft: Draft, override: str | None) -> Board | None:
    try:
        if override is not None:
            return load_board(override)
        return load_board(draft.system.board, named_in=draft.document)
    except CompositionError as error:
        draft.diagnostics += error.diagnostics
        return None


def _resolve(draft: Draft, board: Board, binds_devices: bool) -> System:
    added = {name: Device.described(name, table) for name, table in draft.devices.items()}
    devices = recognise(board.devices, added, board.chip_devices)
    instances, drivers = Instances(draft, board), Drivers(draft, board, devices)
    builds = Builds(draft, instances)
    started = {child for table in draft.components.values() for child in table.starts}
    components = {}
    for name, table in draft.components.items():
        instance = instances.of(("component", name), table)
        if instance and binds_devices:
            instance = drivers.bind(name, instance)
        compatible = devices[instance.device].compatible if instance and instance.device else ()
        build = builds.of(("component", name), table, instance, compatible)
        draft.components[name] = with_defaults(table, instance)
        components[name] = _component(board, name, draft.components[name], build, name not in started)
        if EVERY_COMPONENT in table.may_restart:
            components[name] = replace(components[name], may_restart=tuple(draft.components))
    return System(
        name=draft.system.name or draft.document.path.parent.name,
        board=board,
        scheduler=_scheduler(draft),
        exit_with=draft.system.exit_with,
        flush_predictor=draft.system.flush_predictor,
        watchdog=draft.system.watchdog,
        on_halt=draft.system.on_halt,
        components=components,
        channels={name: Channel(name, **table.model_dump()) for name, table in draft.channels.items()},
        regions={name: _region(name, table) for name, table in draft.regions.items()},
        devices=devices,
        tasks={
            name: _task(name, table, draft.components[table.component])
            for name, table in draft.tasks.items()
            if table.component in draft.components
        },
        common=builds.common(),
        libraries=builds.libraries(),
        script=draft.document.path,
        origin=draft.document,
        update_keys=read_update_keys(draft),
    )


def _specialist(draft: Draft, system: System, name: str) -> tuple[Component | None, System]:
    """Also gives the system with the libraries that it links. It has no thread, so any priority will do."""
    instances, key = Instances(draft, system.board), ("component", name)
    table, builds = (
        ComponentTable(package=str(SPECIALISTS[name]), priority=MIN_PRIORITY),
        Builds(draft, instances),
    )
    if not (instance := instances.of(key, table)):
        return None, system
    component = _component(
        system.board, name, with_defaults(table, instance), builds.of(key, table, instance), True
    )
    libraries = {**system.libraries, **builds.libraries()}
    return replace(component, is_specialist=True), replace(system, libraries=libraries)


def _scheduler(draft: Draft) -> Literal["fixed-priority", "edf"] | Path:
    key, wanted = ("system", "scheduler"), draft.system.scheduler
    for policy in _POLICIES:
        if wanted == policy:
            return policy
    if not wanted.endswith(".c"):
        message = f"scheduler = {quote(wanted)} is not 'fixed-priority', 'edf' or a .c file"
        draft.diagnostics.append(draft.mistake(key, message, did_you_mean(wanted, _POLICIES)))
    elif len(files := Finder(draft.document, key[:1], draft.findings).files("scheduler", [wanted])) > 1:
        draft.diagnostics.append(
            draft.mistake(key, f"scheduler = {quote(wanted)} matches more than one file")
        )
    elif files:
        return files[0]
    return _POLICIES[0]


def _component(
    board: Board, name: str, table: ComponentTable, build: Build, starts_at_boot: bool
) -> Component:
    driven = filter(None, (build.instance.device, build.instance.companion) if build.instance else ())
    return Component(
        name=name,
        **fields_of(build),
        priority=table.priority,
        max_priority=table.max_priority or table.priority,
        stack=table.stack or board.stack,
        memory=board.memory if table.memory is None else table.memory,
        limits=replace(board.limits, **table.limits.model_dump(exclude_none=True)),
        budget=table.budget,
        period=table.period,
        call_size=max(table.call_size or 0, board.call_size),
        uses=tuple(map(Use.parse, table.uses)),
        starts=tuple(dict.fromkeys(table.starts)),
        devices=tuple(dict.fromkeys([*table.devices, *driven])),
        dma_memory=-(-table.dma_memory // board.page_size) * board.page_size,
        watchdog=table.watchdog,
        grace=table.grace,
        may_reboot=table.may_reboot,
        may_inspect=table.may_inspect,
        may_restart=tuple(dict.fromkeys(table.may_restart)),
        log_level=table.log_level,
        stdin=table.stdin,
        on_fault=table.on_fault,
        on_exit=table.on_exit,
        max_restarts=table.max_restarts,
        restart_delay=table.restart_delay,
        starts_at_boot=starts_at_boot,
        sealed=table.sealed,
        slot=Slot(**table.slot.model_dump()) if table.slot else None,
        updates=tuple(dict.fromkeys(table.updates)),
        handlers={device: Handler(name, **each.model_dump()) for device, each in table.handlers.items()},
        indirect_calls={caller: tuple(targets) for caller, targets in table.indirect_calls.items()},
        recursion=table.recursion,
        critical_section=table.critical_section,
    )


def _region(name: str, table: RegionTable) -> Region:
    writers = dict.fromkeys(table.write)
    readers = dict.fromkeys(reader for reader in table.read if reader not in writers)
    return Region(name, tuple(writers), tuple(readers), table.size)


def _task(name: str, table: TaskTable, component: ComponentTable) -> Task:
    deadline, priority = table.deadline or table.period, table.priority or component.priority
    times = (table.period, deadline, table.wcet)
    takes_no_mutex = "critical_section" in table.model_fields_set and not table.critical_section
    return Task(name, table.component, *times, priority, table.critical_section, takes_no_mutex, table.slice)
