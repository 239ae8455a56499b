"""Tells the translator whose each device is, what its handler may cost, and where the kernel sees both."""

from patina_rtos.abi import power_of_two
from patina_rtos.compose.cdata import Array, Value
from patina_rtos.compose.handler_plan import KernelView
from patina_rtos.compose.planning import ManagerPlanner, Plan


class Planner(ManagerPlanner):
    def _device(self, view: KernelView, name: str) -> Plan:
        plan: Plan = {"registers": view.registers[name], "bytes": self.system.reach_of_handlers(name)}
        if handler := self.system.handlers.get(name):
            own: Plan = {
                "index": list(self.system.handlers).index(name),
                "most_cost": handler.cost,
                "room": handler.room,
                "owners_states": self.layout.handler_states[name].address,
                "kernels_states": view.states[name],
                "attachment": Array(1),
            }
            plan["handler"] = Array.holding([own])
        return plan

    def plan(self) -> Plan:
        graph, view = self.graph, KernelView(self.layout)
        devices: dict[int, Value] = {
            index: {"owner": graph.numbers[owner], **self._device(view, name)}
            for index, (name, owner) in enumerate(graph.devices)
            if name in view.registers
        }
        return {
            "devices": Array(len(graph.devices), devices),
            "device_count": len(graph.devices),
            "index_mask": power_of_two(len(graph.devices)) - 1,
            "code": Array(max(handler.room for handler in self.system.handlers.values()) // 4),
        }
