"""One address for everything, such that no region of the MPU holds a byte of a neighbour's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from patina_rtos.abi import MPU
from patina_rtos.compose.cdata import Array, Value
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.layout import Area, Layout, Window
from patina_rtos.compose.linked import Starts, Tls
from patina_rtos.compose.mpu.packing import Block, Packer
from patina_rtos.compose.placement import Totals
from patina_rtos.compose.stubs import ENTRY_PREFIX
from patina_rtos.managers import CHANNELS, MANAGERS, MEMORY, SCHEDULER, SUPERVISOR
from patina_rtos.regions import LEAST_UNIT, round_up, unit_for

#: For the calls of a scheduling policy, which the scheduler's own figure lacks.
_POLICY_STACK = 512
RESET_VECTOR_BYTES = 4 * MPU["FIRST_INTERRUPT"]


@dataclass(frozen=True)
class Size:
    """Of a linked part. The default stands in until it has been measured."""

    code: int = LEAST_UNIT
    data: int = LEAST_UNIT
    initialised: int = 0  # of the data
    code_alignment: int = LEAST_UNIT
    data_alignment: int = LEAST_UNIT
    discarded: int = 0  # the longest function that the linker dropped, which debug information puts at 0


def _level(part: str, among: frozenset[str]) -> int:
    """A thread is never in two parts of one level at once. A fault takes it to the supervisor from any."""
    callers = [name for name, other in MANAGERS.items() if part in other.visits and name in among]
    return 0 if part == SUPERVISOR else 1 + max((_level(caller, among) for caller in callers), default=0)


class FlatLayout(Layout):
    exception_bytes = MPU["EXCEPTION_FRAME_BYTES"] + 4  # and a word that may align them

    def __init__(self, graph: Graph, guards: Mapping[str, int], sizes: Mapping[str, Size]) -> None:
        """`guards`: how far below its stack each part with a user's code can reach in one step."""
        super().__init__(graph)
        self._guards, self.sizes = guards, sizes
        self._ram = Packer(range(self.board.ram_base, self.board.ram_end), self.board.second_ram)
        self._blocks: list[Block] = []
        self.console_address = self.board.devices[self.board.console].address

        #: The applications whose keeper has no stacks but those of their one thread.
        self.lenders = [name for name in graph.applications if self.board.compact and graph.is_solitary(name)]

        self._place_pool()
        data = {
            name: self._block(s.data, (name,), alignment=s.data_alignment)
            for name, s in sizes.items()
            if name != "kernel"
        }
        data["kernel"] = self._block(sizes["kernel"].data, (), is_region=False)
        homes = {
            name: [self._stack(name, home=True) for _ in range(self.home_stack_count(name))]
            for name in graph.numbers
        }
        visits = self._visitor_blocks(homes)
        slots = {
            pair: self._block(self.slot_area_bytes(*pair), pair, is_region=False)
            for pair in self.slot_strides
        }
        dma = {
            name: self._block(size, (dict(graph.devices)[name],), is_region=False)
            for name, size in self.dma_sizes.items()
        }
        regions, rings = self._boot_objects()
        for block in (*dma.values(), *regions.values(), *rings.values()):  # A bus master may need them.
            block.needs_first_bank = True

        self._ram.add_all(self._blocks)
        self.ram_used = self._ram.used
        self.data = {name: block.span for name, block in data.items()}
        self.home_stacks = {name: self._stacks(name, blocks) for name, blocks in homes.items()}
        self.visitor_stacks = {name: self._stacks(name, blocks) for name, blocks in visits.items()}
        self.slots = {pair: Area((block.span,)) for pair, block in slots.items()}
        self.dma = {name: Area((block.span,)) for name, block in dma.items()}
        self.regions = {name: block.span for name, block in regions.items()}
        self.rings = {name: block.span for name, block in rings.items()}
        self._place_flash()
        self.starts = {name: Starts(self.code[name].start, self.data[name].start) for name in sizes}

    def totals(self) -> Totals:
        page, regions = self.board.page_size, self.graph.system.regions
        shared = sum(round_up(regions[name].size or 0, page) for name in self.regions)
        return Totals(
            self.ram_used, self.flash_used, 0, shared + sum(map(self.ring_pages, self.rings)) * page
        )

    def pool_plan(self) -> dict[str, Value]:
        page, made = self.board.page_size, [*self.regions.values(), *self.rings.values()]
        return {
            "first_frame": self.pool.start // page,
            "uses": Array(len(self.pool) // page),
            "boot_objects": Array.holding([span.start for span in made]),
        }

    def pool_bytes(self, name: str) -> int:
        return self.windows[name].plan["end"] - self.windows[name].plan["heap"]

    def thread_stack(self, name: str) -> int:
        size = super().thread_stack(name)
        return round_up(size, max(unit_for(size), self.board.page_size))

    def _block(
        self,
        size: int,
        writers: tuple[str, ...],
        *,
        is_region: bool = True,
        alignment: int = LEAST_UNIT,
        guard: int = 0,
    ) -> Block:
        guarded = tuple(name for name in writers if name in self._guards)
        self._blocks.append(Block(size, is_region, max(alignment, self.board.block_size), guarded, guard))
        return self._blocks[-1]

    def _manager_stack(self, name: str, home: bool) -> int:
        """From the compiler's figures. The scheduler serves its calls at home."""
        ranked = name == SCHEDULER and self.graph.system.scheduler != "fixed-priority"
        depths = self.graph.prebuilt.needs[name].stacks
        entries = (
            e for e in self.graph.entries(name) if name == SCHEDULER or e.startswith(ENTRY_PREFIX) != home
        )
        deepest = max((depths[entry] for entry in entries), default=0) + _POLICY_STACK * ranked
        return deepest + self.exception_bytes + Tls().reserve

    def _stack(self, name: str, *, home: bool) -> Block:
        if application := self.graph.applications.get(name):
            alignment = max(application.probe.tls.alignment, LEAST_UNIT)
            return self._block(
                self.application_stack(name), (name,), alignment=alignment, guard=self._guards[name]
            )
        return self._block(self._manager_stack(name, home), (name,), guard=self._guards.get(name, 0))

    def _visits(self, names: frozenset[str]) -> Iterator[tuple[str, Block]]:
        """One thread's stacks. On a compact board the managers of one level take turns on the same."""
        groups: dict[int | str, list[str]] = {}
        for name in sorted(names):
            key = _level(name, names) if self.board.compact and name in MANAGERS else name
            groups.setdefault(key, []).append(name)
        for group in groups.values():
            largest = max(group, key=lambda name: self._manager_stack(name, False) if name in MANAGERS else 0)
            stack = self._stack(largest, home=False)
            yield from ((name, stack) for name in group)

    def _visitor_blocks(self, homes: Mapping[str, list[Block]]) -> dict[str, list[Block]]:
        blocks: dict[str, list[Block]] = {name: [] for name in self.graph.numbers}
        shared = {
            name: {name: homes[name][0], **dict(self._visits(self.graph.keepers[name].visits - {name}))}
            for name in self.lenders
        }
        for threads in self.graph.threads:
            for _ in threads.indexes:
                stacks = shared.get(threads.acts_for) or dict(self._visits(threads.visits))
                for name in threads.visits:
                    blocks[name].append(stacks[name])
        return blocks

    def _stacks(self, name: str, blocks: list[Block]) -> Area:
        application = self.graph.applications.get(name)
        reserve = (application.probe.tls if application else Tls()).reserve
        return Area(tuple(block.span for block in blocks), reserve, self.exception_bytes)

    def _boot_objects(self) -> tuple[dict[str, Block], dict[str, Block]]:
        system, page, present = self.graph.system, self.board.page_size, self.graph.numbers
        regions = {
            name: self._block(region.size, region.writers, alignment=page)
            for name, region in system.regions.items()
            if region.size and MEMORY in present
        }
        rings = {
            name: self._block(
                self.ring_pages(name) * page, (channel.sender, channel.receiver), alignment=page
            )
            for name, channel in system.channels.items()
            if channel.depth and CHANNELS in present
        }
        return regions, rings

    def _own_pages(self, name: str) -> int:
        """The quota, and for each stack its guard and what its alignment can waste."""
        stacks = self.graph.own_threads[name].count - self.graph.applications[name].has_main
        stack = self.thread_stack(name) // self.board.page_size
        stacks = min(stacks, self.quota(name)) * self.graph.can(name, "make_stacks")
        return self.quota(name) + stacks * (self.board.pages(self._guards[name]) + stack - 1)

    def _pages_to_share(self, name: str) -> int:
        """What a component made stays for as long as a neighbour holds it, at that one's cost."""
        graph = self.graph
        if not graph.can(name, "make_regions", "make_channels"):
            return 0
        holders = (other for other in graph.applications if (name, other) in graph.neighbours)
        return sum(
            self.quota(o) for o in holders if o == name or graph.can(o, "map_regions", "open_channels")
        )

    def _place_pool(self) -> None:
        page, windows, address = self.board.page_size, {}, self.board.ram_base
        for name, quota in self.window_quotas().items():
            own, shared = (0, 0) if name == CHANNELS else (self._own_pages(name), self._pages_to_share(name))
            plan = {"heap": address, "sharing": address + own * page, "end": address + (own + shared) * page}
            plan["guard_pages"] = self.board.pages(self._guards.get(name, 0))
            windows[name], address = Window(plan, quota + len(self.mappable(name))), plan["end"]
        self.windows, self.pool = windows, range(self.board.ram_base, address)
        if self.pool:
            self._ram.add(
                Block(len(self.pool), is_region=False, writers=tuple(windows), needs_first_bank=True)
            )

    def _place_flash(self) -> None:
        """The kernel begins with its vectors, and its data's image follows its code.

        Reset finds a copy of the first vectors. The kernel itself comes late: QEMU slows to a crawl if
        it lies at the same offset in flash as its timer does among the devices.
        """
        board, kernel, unit = self.board, self.sizes["kernel"], self.board.block_size
        flash = Packer(range(board.flash_base, board.flash_end))
        components = {name: size for name, size in self.sizes.items() if name != "kernel"}
        code = {
            name: Block(size.code, alignment=max(size.code_alignment, unit), floor=size.discarded)
            for name, size in components.items()
        }
        images = {
            name: Block(size.initialised, is_region=False, alignment=unit)
            for name, size in components.items()
        }
        own = Block(
            kernel.code + kernel.initialised, is_region=False, alignment=max(kernel.code_alignment, unit)
        )
        flash.add(Block(RESET_VECTOR_BYTES))
        flash.add_all([*code.values(), *images.values(), own])
        self.code = {name: block.span for name, block in (code | {"kernel": own}).items()}
        self.images = {name: block.span for name, block in images.items()}
        self.flash_used = flash.used
