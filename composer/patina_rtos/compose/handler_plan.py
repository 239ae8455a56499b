"""What the kernel is told of the handlers: kernel/handlers/handler.h."""

from patina_rtos.abi import ABI, SECTION
from patina_rtos.compose.cdata import Array, CFile, Element, Value
from patina_rtos.compose.kernel_plan import interrupting_devices, line_count
from patina_rtos.compose.layout import Layout
from patina_rtos.regions import round_up
from patina_rtos.specialists import TRANSLATOR

_WORD = 4


class KernelView:
    """Where handlers find their devices and states. With an MMU that is below the components."""

    def __init__(self, layout: Layout) -> None:
        system = layout.graph.system
        self._is_flat = system.board.chip.cpu.protection == "mpu"
        self._lowest = ABI["USER_START"] - SECTION  # That MiB stays unmapped, for recalls.
        self.windows: list[Value] = []
        owned = (
            d for component in system.components.values() if component.handlers for d in component.devices
        )
        self.registers = {
            name: self._map(system.devices[name].address, system.reach_of_handlers(name), True)
            for name in owned
        }
        self.states = {
            name: self._map(layout.physical(area), area.bytes, False)
            for name, area in layout.handler_states.items()
        }

    def _map(self, physical: int, size: int, is_device: bool) -> int:
        if self._is_flat:
            return physical
        for start in reversed(range(physical - physical % SECTION, physical + size, SECTION)):
            self._lowest -= SECTION
            self.windows.append([self._lowest, start, int(is_device)])
        return self._lowest + physical % SECTION


def add_handlers_plan(file: CFile, layout: Layout) -> None:
    graph, board, handlers = layout.graph, layout.board, layout.graph.system.handlers
    if not handlers:
        return
    plans: list[Value] = []
    code_bytes, alignment = 0, board.page_size if board.chip.cpu.protection == "mmu" else _WORD
    for name, handler in handlers.items():
        plans.append(
            {
                "owner": graph.numbers[handler.owner],
                "first_line": graph.interrupts(name)[0],
                "interval": -(-handler.min_interval * board.timer_hz // 10**9),
                "banks": f"&handlers_code[{code_bytes // _WORD}]",
                "bank_words": handler.room // _WORD,
            }
        )
        code_bytes += 2 * handler.room
    code_bytes, states, windows = (
        round_up(code_bytes, alignment),
        Array(len(plans)),
        KernelView(layout).windows,
    )
    interrupting = interrupting_devices(graph)
    by_device: dict[int, Value] = {interrupting.index(n): Element(states, i) for i, n in enumerate(handlers)}
    file.include("handlers/handler.h")
    file.declare(f"_Alignas({alignment}) uint32_t {{}}[{code_bytes // _WORD}]", "handlers_code")
    file.define_array("handlers_by_line", line_count(graph))
    plan: dict[str, Value] = {
        "plans": Array.holding(plans),
        "handlers": states,
        "count": len(plans),
        "translator": graph.numbers[TRANSLATOR],
        "by_device": Array(len(interrupting), by_device),
        "is_resting": Array(line_count(graph)),
        "code": "handlers_code",
        "code_bytes": code_bytes,
        "windows": Array.holding(windows),
        "window_count": len(windows),
    }
    file.define("kernel_handlers_plan", plan)
