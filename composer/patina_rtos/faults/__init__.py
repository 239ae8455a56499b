"""From the addresses in a fault report to functions, files and lines."""

from patina_rtos.faults.decoder import FaultDecoder

__all__ = ["FaultDecoder"]
