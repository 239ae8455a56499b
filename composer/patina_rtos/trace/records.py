"""Receives what kernel/trace/recorder.c sends."""

import contextlib
import os
import struct
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_RECORD = struct.Struct("<Q5I4x")


class Record(NamedTuple):
    ticks: int
    kind: int
    thread: int
    domain: int
    first: int
    second: int


def qemu_arguments(pipe: int) -> list[str]:
    """The name is short, since a small board has no room for a path."""
    return ["-semihosting-config", f"arg=/dev/fd/{pipe}"]


@dataclass
class Recording:
    """Keeps the first `limit` records, and counts the rest."""

    limit: int
    _kept: bytearray = field(default_factory=bytearray)
    _received: int = 0

    @property
    def dropped(self) -> int:
        return (self._received - len(self._kept)) // _RECORD.size

    def __iter__(self) -> Iterator[Record]:
        return map(Record._make, _RECORD.iter_unpack(self._kept))

    def __len__(self) -> int:
        return len(self._kept) // _RECORD.size

    @contextlib.contextmanager
    def receiving(self) -> Iterator[int]:
        """Gives a pipe for a QEMU to inherit, which must have ended when the block does."""
        source, sink = os.pipe()
        reader = threading.Thread(target=self._read, args=[source])
        reader.start()
        try:
            yield sink
        finally:
            os.close(sink)
            reader.join()
            os.close(source)

    def _read(self, source: int) -> None:
        while data := os.read(source, 1 << 16):
            self._kept += data[: self.limit * _RECORD.size - len(self._kept)]
            self._received += len(data)
