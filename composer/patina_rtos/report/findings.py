"""What an analysis wants its reader to see first."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    severity: Literal["error", "warning", "note"]  # an error fails the report
    section: Literal["authority", "memory", "stacks", "deadlines"]
    where: str  # FILE:LINE in the script
    message: str

    def __str__(self) -> str:
        return f"{self.where}: {self.severity}: {self.message}"
