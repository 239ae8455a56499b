"""One address for everything, such that no region of the MPU holds a byte of a neighbour's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise

from patina_rtos.abi import MPU
from patina_rtos.compose.cdata import Array, Value
from patina_rtos.compose.graph import Graph, Threads
from patina_rtos.compose.layout import HANDLER_STATES, Area, Banks, Layout, Window
from patina_rtos.compose.linked import Starts, Tls
from patina_rtos.compose.mpu.packing import Block, Packer
from patina_rtos.compose.placement import Totals
from patina_rtos.compose.stubs import ENTRY_PREFIX
from patina_rtos.managers import CHANNELS, MANAGERS, MEMORY, ROOT, SCHEDULER
from patina_rtos.regions import LEAST_UNIT, round_up, unit_for
from patina_rtos.specialists import WRITER
from patina_rtos.update.file import OVERHEAD

#: For the calls of a scheduling policy, which the scheduler's own figure lacks.
_POLICY_STACK = 512
_ALIGNMENT = 8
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
    """A thread is never in two managers of one level at once.

    From level 0 it goes on to no other: those call only the scheduler, and a fault of theirs is a panic.
    """
    if MANAGERS[part].manifest.vital and not MANAGERS[part].visits:
        return 0
    callers = [name for name, other in MANAGERS.items() if part in other.visits and name in among]
    return 1 + max((_level(caller, among) for caller in callers), default=0)


class FlatLayout(Layout):
    exception_bytes = MPU["EXCEPTION_FRAME_BYTES"] + 4  # and a word that may align them

    def __init__(self, graph: Graph, guards: Mapping[str, int], sizes: Mapping[str, Size]) -> None:
        """`guards`: how far below its stack each part can reach in one step."""
        super().__init__(graph)
        self._guards, self.sizes = guards, sizes
        self._ram = Packer(range(self.board.ram_base, self.board.ram_end), self.board.second_ram)
        self._blocks: list[Block] = []
        self.console_address = self.board.devices[self.board.console].address

        #: The applications whose keeper has no stacks but those of their one thread.
        self.lenders = [name for name in graph.applications if self._lends and graph.is_solitary(name)]

        self._place_pool()
        data = {
            name: self._block(s.data, (name, ROOT), alignment=s.data_alignment)
            for name, s in sizes.items()
            if name != "kernel"
        }
        data["kernel"] = self._block(
            sizes["kernel"].data, (), is_region=False, alignment=sizes["kernel"].data_alignment
        )
        homes = {
            name: [self._stack(name, home=True) for _ in range(self.home_stack_count(name))]
            for name in graph.numbers
            if name != ROOT
        }
        visits = self._visitor_blocks(homes)
        homes[ROOT] = self._root_stack(visits[ROOT])
        slots = {
            pair: self._block(self.slot_area_bytes(*pair), pair, is_region=False)
            for pair in self.slot_strides
        }
        dma = {
            name: self._block(size, (dict(graph.devices)[name], ROOT), is_region=False)
            for name, size in self.dma_sizes.items()
        }
        handlers = graph.system.handlers
        states = {
            name: self._block(HANDLER_STATES, (each.owner,), is_region=False)
            for name, each in handlers.items()
        }
        regions, rings = self._boot_objects()
        rooms = {name: slot.code for name, slot in graph.system.slots.items()}
        slot_code = {name: self._block(room, (WRITER,)) for name, room in rooms.items()}
        spares = {
            name: self._block(room + OVERHEAD, (WRITER,), is_region=False) for name, room in rooms.items()
        }
        executed = [*slot_code.values(), *[data["kernel"]] * bool(handlers)]
        for block in executed:  # The second may be closed to fetches.
            block.needs_first_bank = True
        for block in (*dma.values(), *regions.values(), *rings.values()):  # A bus master may need them.
            block.needs_first_bank = True

        self._ram.add_all(self._blocks)
        self.ram_used = self._ram.used
        self.data = {name: block.span for name, block in data.items()}
        self.home_stacks = {name: self._stacks(name, blocks) for name, blocks in homes.items()}
        self.visitor_stacks = {name: self._stacks(name, blocks) for name, blocks in visits.items()}
        self.slots = {pair: Area((block.span,)) for pair, block in slots.items()}
        self.dma = {name: Area((block.span,)) for name, block in dma.items()}
        self.handler_states = {name: Area((block.span,)) for name, block in states.items()}
        self.regions = {name: block.span for name, block in regions.items()}
        self.rings = {name: block.span for name, block in rings.items()}
        self._place_flash()
        self.built_in = {name: self.code[name] for name in slot_code}
        self.code |= {name: block.span for name, block in slot_code.items()}
        self.banks = {
            name: Banks(Area((self.code[name],)), Area((spares[name].span,)), self.built_in[name].start)
            for name in slot_code
        }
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

    def whole_code(self, name: str) -> range:
        return self.code[name]

    def shared_spans(self, name: str) -> list[range]:
        graph, system = self.graph, self.graph.system
        owned = [device for device, driver in graph.devices if driver == name]
        return [
            self.shared_pool,
            *(
                span
                for n, span in self.rings.items()
                if name in (system.channels[n].sender, system.channels[n].receiver)
            ),
            *(
                span
                for n, span in self.regions.items()
                if name in system.regions[n].writers + system.regions[n].readers
            ),
            *(range(d.address, d.address + d.size) for d in map(system.devices.__getitem__, owned)),
            *(self.dma[device].pieces[0] for device in owned if device in self.dma),
        ]

    def guard_pages(self, name: str) -> int:
        return self.board.pages(self._guards[name])

    @property
    def _lends(self) -> bool:
        """Threads that share a frame can be made to meet there, which no sealed component could survive."""
        return self.board.compact and not self.graph.system.sealed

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
        self._blocks.append(Block(size, is_region, max(alignment, self.board.block_size), writers, guard))
        return self._blocks[-1]

    def _manager_stack(self, name: str, home: bool) -> int:
        """From the compiler's figures. The scheduler serves its calls at home."""
        ranked = name == SCHEDULER and self.graph.system.is_ranked
        depths = self.graph.prebuilt.needs[name].stacks
        entries = (
            e for e in self.graph.entries(name) if name == SCHEDULER or e.startswith(ENTRY_PREFIX) != home
        )
        deepest = max((depths[entry] for entry in entries), default=0) + _POLICY_STACK * ranked
        return round_up(deepest, _ALIGNMENT) + MPU["EXCEPTION_FRAME_BYTES"] + Tls().reserve

    def _stack(self, name: str, *, home: bool) -> Block:
        if application := self.graph.applications.get(name):
            alignment = max(application.probe.tls.alignment, LEAST_UNIT)
            return self._block(
                self.application_stack(name), (name,), alignment=alignment, guard=self._guards[name]
            )
        return self._block(self._manager_stack(name, home), (name,), guard=self._guards[name])

    def _root_stack(self, visitors: list[Block]) -> list[Block]:
        """It is left for good before any other thread runs, so a visitor's will do."""
        fitting = [block for block in visitors if block.size >= self._manager_stack(ROOT, True)]
        stack = fitting[0] if fitting and self.board.compact else self._stack(ROOT, home=True)
        stack.is_mapped = True
        return [stack]

    def _visits(self, names: frozenset[str]) -> Iterator[tuple[str, Block]]:
        """One thread's stacks. On a compact board the managers of one level take turns on the same."""
        yield from ((name, self._stack(name, home=False)) for name in sorted(names - MANAGERS.keys()))
        groups: dict[int | str, list[str]] = {}
        for name in sorted(names & MANAGERS.keys()):
            groups.setdefault(_level(name, names) if self.board.compact else name, []).append(name)
        for group in groups.values():
            size = max(self._manager_stack(name, False) for name in group)
            stack = self._block(size, tuple(group), guard=max(self._guards[name] for name in group))
            stack.is_mapped = False
            yield from ((name, stack) for name in group)

    def _lent(self, threads: Threads, lenders: Mapping[str, Block]) -> dict[str, Block]:
        """The stacks of other threads that a supervisor's thread takes, on a compact board.

        A keeper is in its component only for patina_init(), while the gate keeps all clients out. The
        system's thread is in a manager that can fault only at boot, before any other thread runs.
        """
        if threads is self.graph.boot:
            names = {name for name in threads.visits if _level(name, threads.visits)}
        else:
            names = {threads.acts_for} if threads is self.graph.keepers.get(threads.acts_for) else set()
        return {name: lenders[name] for name in names & lenders.keys() if self._lends}

    def _visitor_blocks(self, homes: Mapping[str, list[Block]]) -> dict[str, list[Block]]:
        graph, of_thread = self.graph, dict[int, dict[str, Block]]()
        shared = {
            name: {name: homes[name][0], **dict(self._visits(graph.keepers[name].visits - {name}))}
            for name in self.lenders
        }
        first: dict[str, Block] = {}
        for threads in reversed(graph.threads):  # So a client comes before its servers, and the boot last.
            for index in threads.indexes:
                lent = self._lent(threads, first)
                own = shared.get(threads.acts_for) or dict(self._visits(threads.visits - lent.keys())) | lent
                of_thread[index], first = own, own | first
        return {
            name: [of_thread[index][name] for threads in graph.visitors(name) for index in threads.indexes]
            for name in graph.numbers
        }

    def _stacks(self, name: str, blocks: list[Block]) -> Area:
        application = self.graph.applications.get(name)
        reserve = application.tls_reserve if application else Tls().reserve
        spare = self.exception_bytes if application else MPU["EXCEPTION_FRAME_BYTES"]
        return Area(tuple(block.span for block in blocks), reserve, spare)

    def _boot_objects(self) -> tuple[dict[str, Block], dict[str, Block]]:
        system, page, present = self.graph.system, self.board.page_size, self.graph.numbers
        regions = {
            name: self._block(region.size, (*region.writers, MEMORY), alignment=page)
            for name, region in system.regions.items()
            if region.size and MEMORY in present
        }
        rings = {
            name: self._block(
                self.ring_pages(name) * page,
                (channel.sender, channel.receiver, MEMORY, CHANNELS),
                alignment=page,
            )
            for name, channel in system.channels.items()
            if channel.depth and CHANNELS in present
        }
        return regions, rings

    def _own_pages(self, name: str) -> int:
        if name in self.graph.system.sealed:
            return 0
        return self.pages_in_rows(name, self.quota(name), self.graph.can(name, "make_stacks"))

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
        self.own_pages: dict[str, range] = {}
        for name in self.graph.system.sealed:
            self.own_pages[name] = range(address, address := address + self.own_page_count(name) * page)
        first_shared = address
        for name, quota in self.window_quotas().items():
            own, shared = (0, 0) if name == CHANNELS else (self._own_pages(name), self._pages_to_share(name))
            plan = {"heap": address, "sharing": address + own * page, "end": address + (own + shared) * page}
            plan["guard_pages"] = self.guard_pages(name)
            windows[name], address = Window(plan, quota + len(self.mappable(name))), plan["end"]
        self.windows, self.pool = windows, range(self.board.ram_base, address)
        self.shared_pool = range(first_shared, address)
        if self.pool:
            self._ram.add(
                Block(
                    len(self.pool),
                    is_region=False,
                    writers=(*(windows | self.own_pages), MEMORY),
                    needs_first_bank=True,
                )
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
        lengths = [round_up(size.initialised, _ALIGNMENT) for size in components.values()]
        images = Block(sum(lengths), is_region=False, alignment=unit)
        own = Block(
            kernel.code + kernel.initialised, is_region=False, alignment=max(kernel.code_alignment, unit)
        )
        flash.add(Block(RESET_VECTOR_BYTES))
        flash.add_all([*code.values(), images, own])
        self.code = {name: block.span for name, block in (code | {"kernel": own}).items()}
        self.all_images = images.span
        bounds = pairwise(accumulate(lengths, initial=images.start))
        self.images = {name: range(*each) for name, each in zip(components, bounds, strict=True)}
        self.flash_used = flash.used
