"""All that can be said of a loaded system before any of its sources is compiled."""

import sys

from patina_rtos.interface import View, check_interfaces
from patina_rtos.model import System


def review(system: System) -> dict[str, View]:
    """Raises the mistakes of its interfaces, and prints each warning once."""
    views = check_interfaces(system)
    warnings = [*system.warnings, *(warning for view in views.values() for warning in view.warnings)]
    for warning in dict.fromkeys(warnings):
        print(warning, file=sys.stderr)
    return views
