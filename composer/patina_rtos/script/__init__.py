"""From a composition script to a checked model."""

from patina_rtos.script.load import find_script, load_system

__all__ = ["find_script", "load_system"]
