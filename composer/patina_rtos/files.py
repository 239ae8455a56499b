"""Files and folders that builds share."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """A build beside this one never sees half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.urandom(8).hex()}")
    try:
        scratch.write_bytes(content)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_if_changed(path: Path, text: str) -> Path:
    """Leaves the file alone otherwise, so that nothing is built again."""
    content = text.encode(errors="surrogateescape")
    if not (path.exists() and path.read_bytes() == content):
        write_whole(path, content)
    return path


@contextlib.contextmanager
def exclusively(folder: Path) -> Iterator[None]:
    """Builds that share a folder take turns."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def visible_files(folder: Path, pattern: str) -> list[Path]:
    """Editors and macOS leave hidden files beside a source, with its suffix."""
    return sorted(file for file in folder.glob(pattern) if not file.name.startswith("."))
