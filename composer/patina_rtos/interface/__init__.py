"""From a server's plain C header to the functions that cross its boundary."""

from patina_rtos.interface.c_type import CType, Form
from patina_rtos.interface.checks import check_interfaces
from patina_rtos.interface.model import Function, Interface, Kind, Parameter
from patina_rtos.interface.reader import read_interface
from patina_rtos.interface.views import View

__all__ = [
    "CType",
    "Form",
    "Function",
    "Interface",
    "Kind",
    "Parameter",
    "View",
    "check_interfaces",
    "read_interface",
]
