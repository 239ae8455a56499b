"""Receives what kernel/trace/recorder.c sends."""

import contextlib
import os
import struct
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

_RECORD = struct.Struct("<Q5I4x")


class Record(NamedTuple):
    ticks: int
    kind: int
    thread: int
    domain: int
    first: int
    second: int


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
    def receiving(self) -> Iterator[list[str]]:
        """Gives the arguments for a QEMU, which must have ended when the block does."""
        with tempfile.TemporaryDirectory(prefix="patina-") as folder:
            pipe = Path(folder) / "trace"
            os.mkfifo(pipe)
            # While this end is open the reader sees no end of file, however late QEMU opens its own.
            keep_open = os.open(pipe, os.O_RDWR)
            with pipe.open("rb", buffering=0) as source:
                reader = threading.Thread(target=self._read, args=[source.fileno()])
                reader.start()
                try:
                    yield ["-semihosting-config", f"arg={str(pipe).replace(',', ',,')}"]
                finally:
                    os.close(keep_open)
                    reader.join()

    def _read(self, source: int) -> None:
        while data := os.read(source, 1 << 16):
            self._kept += data[: self.limit * _RECORD.size - len(self._kept)]
            self._received += len(data)
