"""Sizes capmgr's tables, and tells it each client's quota, the script's regions and the devices."""

from collections.abc import Iterator, Mapping

from patina_rtos.abi import ABI, power_of_two
from patina_rtos.compose.capability import Grant, domain_slot
from patina_rtos.compose.cdata import Array, ElementSize, Value
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.linked import Linked
from patina_rtos.compose.planning import ManagerPlanner, Plan
from patina_rtos.compose.toolchain import leaving_out
from patina_rtos.model import Region


class Planner(ManagerPlanner):
    @staticmethod
    def tailoring(graph: Graph) -> list[str]:
        return leaving_out(
            PURCHASES=graph.anyone_can("use_quota", "make_regions", "make_channels")
            or "inspection" in graph.system.extensions,
            REGIONS=graph.system.regions or graph.anyone_can("make_regions", "map_regions", "change_regions"),
            DEVICES=graph.anyone_can("open_devices"),
            RINGS=graph.anyone_can("make_channels", "open_channels"),
            COPIES=graph.copies_messages,
        )

    def lock_count(self) -> int:
        """The ledger, and one for each client. The manager of channels can be a client too."""
        return 1 + len(self.layout.window_quotas())

    def sources(self) -> dict[str, int]:
        return {"DEVICE": len(self.graph.devices)}

    def _slot(self, client: str) -> int:
        return self.graph.prebuilt.first_free_slot + self.graph.numbers[client]

    def grants(self, linked: Mapping[str, Linked]) -> Iterator[Grant]:
        for name in self.layout.windows:
            yield Grant(
                self.name, self._slot(name), domain_slot(self.graph, name), "RIGHTS", ABI["RIGHT_WINDOW"]
            )

    def _name(self, region: Region) -> Plan:
        rights = dict.fromkeys(region.readers, ABI["PATINA_READ"])
        rights |= dict.fromkeys(region.writers, ABI["PATINA_READ"] | ABI["PATINA_WRITE"])
        return {"pages": self.system.board.pages(region.size or 0), "rights": self.by_domain(rights)}

    def _device(self, name: str, driver: str) -> Plan:
        device = self.system.devices[name]
        fields: Plan = {
            "driver": self.graph.numbers[driver],
            "physical": device.address,
            "bytes": device.size,
        }
        if dma := self.layout.dma.get(name):
            physical = self.layout.physical(dma)
            fields |= {"dma_address": dma.address, "dma_physical": physical, "dma_bytes": dma.bytes}
        return fields

    def _account(self, name: str, regions: int) -> Plan:
        pages = self.layout.quota(name) if name in self.graph.applications else 0
        window = Array.holding([self.layout.windows[name].plan])
        account: Plan = {"pages_left": pages, "regions_left": regions, "window": window}
        return {"account": [account]} if self.has("PURCHASES") else {}

    def plan(self) -> Plan:
        graph, layout = self.graph, self.layout
        region_limits = graph.limits("regions", "make_regions", "map_regions")
        region_count = sum(region_limits.values()) + len(self.system.regions)
        regions = power_of_two(region_count) * self.has("REGIONS")
        objects = Array(regions + graph.channel_count, of="shared")
        clients: dict[str, Value] = {
            name: {
                **self._account(name, region_limits.get(name, 0)),
                "slot": self._slot(name),
                "fresh": Array(window.extents),
                "fresh_count": window.extents,
            }
            for name, window in layout.windows.items()
        }
        # The first is the console's, which nobody may open.
        devices = {index: self._device(*owned) for index, owned in enumerate(graph.devices) if index}
        shape: Plan = {"mask": max(regions - 1, 0), "kind": "KIND_REGION", "count": regions}
        return {
            "clients": Array.holding(self.records(clients)),
            "neighbours": self.neighbours(),
            "pool": layout.pool_plan(),
            "regions": {"entries": objects, "stride": ElementSize(objects), **shape},
            "region_count": region_count,
            "ring_count": graph.channel_count,
            "holdings": Array(objects.count * graph.domain_count)
            if self.has("PURCHASES") or self.has("REGIONS")
            else 0,
            "names": Array.holding([self._name(region) for region in self.system.regions.values()]),
            "name_count": len(self.system.regions),
            "devices": self.table("device", len(graph.devices), "DEVICE", devices),
            "device_count": len(graph.devices),
        }
