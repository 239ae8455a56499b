"""Where the system's own sources are, and where the composer may keep what it can make again."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = _PACKAGE / "source"

#: Holds kernel/, components/ and the other folders of C and data: the wheel's copy, or else the checkout.
SOURCE_ROOT = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parents[1]


def system_sources(*patterns: str) -> list[Path]:
    """In the order of the patterns, and sorted within one."""
    return [source for pattern in patterns for source in sorted(SOURCE_ROOT.glob(pattern))]


def shipped(top: str, manifest: str) -> dict[str, Path]:
    """The folders in `top` that hold such a file, by name."""
    return {file.parent.name: file.parent for file in system_sources(f"{top}/*/{manifest}")}


def cache_dir() -> Path:
    """The user's cache folder, which may not exist yet. $PATINA_CACHE moves it."""
    return Path(os.environ.get("PATINA_CACHE") or platformdirs.user_cache_dir("patina-rtos")).absolute()
