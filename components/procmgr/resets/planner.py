"""Tells procmgr who may reboot the system, and how to feed the chip's watchdog."""

from patina_rtos.abi import ABI, numbers
from patina_rtos.compose.planning import ManagerPlanner, Plan

_SECOND = 10**9


class Planner(ManagerPlanner):
    def _time_to_end(self) -> int:
        """To send every component's full buffer and a report, and a second for all else."""
        profile = numbers(f"{self.system.board.profile_folder}/profile.h")
        text = (len(self.graph.applications) + 1) * (profile["PRINTER_BYTES"] + profile["RESET_REPORT_BYTES"])
        return _SECOND + 10 * text * _SECOND // ABI["CONSOLE_BAUD"]

    def plan(self) -> Plan:
        system, watchdog = self.system, self.system.watchdog or 0
        return {
            "may_reboot": self.by_domain({name: c.may_reboot for name, c in system.components.items()}),
            "reboots_after_halt": system.on_halt == "reboot",
            "watchdog_ticks": system.board.ticks(watchdog),
            "ending_ticks": system.board.ticks(watchdog and watchdog + self._time_to_end()),
            "meal_interval": watchdog // 2,
        }
