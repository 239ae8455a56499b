"""From a server's plain C header to the functions that cross its boundary."""

from patina_rtos.interface.cache import read_interface
from patina_rtos.interface.checks import check_interfaces
from patina_rtos.interface.model import Function, Interface, Kind, Parameter, Scalar

__all__ = ["Function", "Interface", "Kind", "Parameter", "Scalar", "check_interfaces", "read_interface"]
