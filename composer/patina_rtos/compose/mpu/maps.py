"""What each domain may reach besides its code and data: kernel/mpu/memory_plan.h."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from patina_rtos.abi import MPU
from patina_rtos.compose import placement
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.layout import EXECUTE, READ, WRITE
from patina_rtos.compose.linked import Linked
from patina_rtos.compose.mpu.layout import FlatLayout
from patina_rtos.compose.placement import Placement, Reach, Totals
from patina_rtos.diagnostics import Diagnostic, quote, raise_if_any
from patina_rtos.managers import CHANNELS, CONSOLE, MEMORY, ROOT
from patina_rtos.regions import LEAST_UNIT, round_up
from patina_rtos.specialists import WRITER

FIRST_FREE_REGION = MPU["FIRST_FREE_REGION"]
FREE_REGIONS = MPU["DOMAIN_REGIONS"] - FIRST_FREE_REGION
#: One instruction can touch two regions, so that many must stay free to be filled.
_MOST_KEPT = FREE_REGIONS - 2


@dataclass(frozen=True)
class MapArea:
    span: range
    purpose: str
    access: int = READ | WRITE
    kind: str = "MEMORY"  # of enum area_kind
    is_switched: bool = False
    region: int = 0


def _declared(graph: Graph, name: str) -> Iterator[tuple[str, str]]:
    """What the script gives an application to map, by its table and name."""
    system = graph.system
    if graph.can(name, "open_devices"):
        yield from (("device", device) for device in system.components[name].devices)
    for channel in system.channels.values() if graph.can(name, "open_channels") else ():
        if channel.depth and channel.transport == "shared" and name in (channel.sender, channel.receiver):
            yield "channel", channel.name
    for region in system.regions.values() if graph.can(name, "map_regions") else ():
        if region.size and name in region.writers + region.readers:
            yield "region", region.name


def _too_many(graph: Graph, name: str, declared: list[tuple[str, str]]) -> Diagnostic:
    excess = len(declared) - FREE_REGIONS
    listed = ", ".join(f"{table} {quote(item)}" for table, item in declared)
    message = (
        f"{quote(name)} needs {MPU['DOMAIN_REGIONS'] + 1 + excess} regions of the MPU, and board "
        f"{graph.system.board.name} has {MPU['DOMAIN_REGIONS'] + 1}: its code, data and stack, {listed}"
    )
    ways = {
        "channel": 'give a channel transport = "copy"',
        "region": "merge two regions",
        "device": "move a device to a component of its own",
    }
    tables = {table for table, _ in declared}
    hint = f"drop {excess}: " + ", or ".join(way for table, way in ways.items() if table in tables)
    return Diagnostic(graph.system.where("component", name), message, hint)


def check_regions(graph: Graph) -> None:
    """All that a script declares fits at once, so that using it in turn never misses."""
    needs = {name: list(_declared(graph, name)) for name in graph.applications}
    raise_if_any(_too_many(graph, name, each) for name, each in needs.items() if len(each) > FREE_REGIONS)


class FlatPlacement(Placement):
    layout: FlatLayout

    def __init__(self, layout: FlatLayout, linked: Mapping[str, Linked]) -> None:
        super().__init__(layout, linked)
        self.areas = {
            name: sorted(self._areas(name), key=lambda area: area.span.start) for name in layout.graph.numbers
        }

    def reaches(self) -> list[Reach]:
        layout, reaches = self.layout, []
        for name, areas in self.areas.items():
            reaches += [
                Reach(name, placement.CODE, EXECUTE, len(layout.code[name])),
                Reach(name, placement.OWN_PAGES, WRITE, len(layout.own_pages.get(name, ()))),
                Reach(name, placement.DATA, WRITE, len(layout.data[name])),
                Reach(
                    name,
                    placement.STACKS,
                    WRITE,
                    sum(map(len, {*layout.home_stacks[name].pieces, *layout.visitor_stacks[name].pieces})),
                ),
                *(
                    Reach(name, a.purpose, a.access, len(a.span))
                    for a in areas
                    if a.kind != "STACK" and not a.is_switched
                ),
            ]
        return [reach for reach in reaches if reach.bytes]

    def totals(self) -> Totals:
        return self.layout.totals()

    def _device(self, name: str) -> MapArea:
        device = self.layout.graph.system.devices[name]
        span = range(device.address, device.address + round_up(device.size, LEAST_UNIT))
        return MapArea(span, placement.CONSOLE, kind="DEVICE")

    def _declared_area(self, name: str, table: str, item: str) -> MapArea:
        layout, purpose = self.layout, f"{table} {item}"
        if table == "device":
            return replace(self._device(item), purpose=purpose)
        if table == "channel":
            return MapArea(layout.rings[item], purpose)
        writes = name in layout.graph.system.regions[item].writers
        return MapArea(layout.regions[item], purpose, READ | WRITE * writes)

    def _areas(self, name: str) -> Iterator[MapArea]:
        layout, graph = self.layout, self.layout.graph
        is_application = name in graph.applications
        # A component's threads may pass each other pointers into their stacks. Managers' threads do not.
        stacks = layout.home_stacks[name].pieces + layout.visitor_stacks[name].pieces * is_application
        yield from (MapArea(stack, placement.STACKS, kind="STACK") for stack in set(stacks))
        for pair, area in layout.slots.items():
            if name in pair:
                yield MapArea(area.pieces[0], placement.call_buffers(pair[pair[0] == name]))
        for device, area in layout.dma.items():
            if name in (ROOT, dict(graph.devices)[device]):
                yield MapArea(area.pieces[0], placement.dma_memory(device))
        for device in graph.system.components[name].handlers if is_application else ():
            yield MapArea(layout.handler_states[device].pieces[0], placement.handler_state(device))
        for index, (table, item) in enumerate(_declared(graph, name) if is_application else ()):
            region = FIRST_FREE_REGION + index if index < _MOST_KEPT else 0
            yield replace(self._declared_area(name, table, item), is_switched=True, region=region)
        yield from self._part_areas(name)

    def _part_areas(self, name: str) -> Iterator[MapArea]:
        layout = self.layout
        if name == ROOT:
            for other in layout.graph.numbers.keys() - {name, *layout.graph.whole}:
                yield MapArea(layout.data[other], placement.ALL_DATA)
            yield MapArea(layout.all_images, placement.ALL_IMAGES, READ)
        elif name == MEMORY:
            spans = (layout.shared_pool, *layout.regions.values(), *layout.rings.values())
            yield from (MapArea(span, placement.POOL) for span in spans if span)
        elif name == CONSOLE:
            yield self._device(layout.board.console)
        elif name == WRITER and layout.banks:
            for slot, banks in layout.banks.items():
                yield from (
                    MapArea(bank.pieces[0], placement.slot_code(slot)) for bank in (banks.code, banks.spare)
                )
                yield MapArea(layout.built_in[slot], placement.built_in_code(slot), READ)
        elif name == CHANNELS:
            copied = (c for c in layout.rings if layout.graph.system.channels[c].transport == "copy")
            yield from (MapArea(layout.rings[c], f"channel {c}", is_switched=True) for c in copied)
