"""From a checked system to a bootable image. docs/architecture.md names the passes."""

from patina_rtos.compose.image import Image, build_system

__all__ = ["Image", "build_system"]
