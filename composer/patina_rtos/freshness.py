"""Whether a result is still that of today's files.

Comparing time stamps would miss a file that is put back with an older one, and a new header that hides
another. So a result keeps the state of each file that it read, and of each place where it looked for one.
"""

import contextlib
import hashlib
import os
import pickle
import re
import stat
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from patina_rtos.compiler import ENVIRONMENT, compiler_files
from patina_rtos.files import write_whole

T = TypeVar("T")

_OPTIONAL_HEADER = re.compile(rb'__has_include(?:_next)?\s*\(\s*[<"]([^>"\n\0]+)')


class _Stamp(NamedTuple):
    changed: int  # The system sets this at every change, and no tool can set it back.
    modified: int
    size: int
    inode: int


@dataclass(frozen=True)
class Inputs:
    files: tuple[str, ...]
    #: Each of these names was, or may have been, looked for in each of these folders.
    names: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()


@dataclass(frozen=True)
class Receipt:
    inputs: Inputs
    state: bytes


class Survey:
    """One look at the files. It asks the system about each only once."""

    def __init__(self) -> None:
        self.stamp = cache(_stamp)
        self._optional_headers = cache(_optional_headers)
        self._entries = cache(_entries)
        self._tools = [*map(self.stamp, compiler_files()), *map(os.environ.get, ENVIRONMENT)]

    def _places(self, inputs: Inputs) -> Iterator[str]:
        """Nearly every place is empty, and one listing of a folder says so for all names."""
        by_top: dict[str, list[str]] = {}
        for name in inputs.names:
            top = name.partition("/")[0].lower()
            by_top.setdefault(top if top.isascii() else "", []).append(name)
        for folder in inputs.folders:
            entries = self._entries(folder)
            for top in sorted(by_top if entries is None else entries.intersection(by_top)):
                yield from (f"{folder}/{name}" for name in by_top[top])

    def _stamps(self, inputs: Inputs) -> list[_Stamp | None]:
        return [*map(self.stamp, inputs.files), *filter(None, map(self.stamp, self._places(inputs)))]

    def _state(self, inputs: Inputs) -> bytes:
        return hashlib.sha256(repr((self._tools, self._stamps(inputs))).encode()).digest()

    def holds(self, receipt: Receipt | None) -> bool:
        return receipt is not None and receipt.state == self._state(receipt.inputs)

    def receipt(self, inputs: Inputs, began: int, made: Container[_Stamp | None] = ()) -> Receipt | None:
        """None if a file that the work has not `made` itself changed since it `began`, perhaps too late."""
        if any(stamp and stamp.changed > began and stamp not in made for stamp in self._stamps(inputs)):
            return None
        return Receipt(inputs, self._state(inputs))

    def compiled_from(self, files: Sequence[str], command: Iterable[str], searched: Sequence[Path]) -> Inputs:
        """The inputs of a compiler's command that has read `files`, and ran in the first of `searched`."""
        named = (
            str(searched[0] / re.split("^@|=", flag)[-1]) for flag in command if re.match("@|-.*=", flag)
        )
        roots = [str(folder) for folder in searched]
        # A header may be asked for by any tail of its path that a folder completes.
        folders = sorted({*roots, *(file.rpartition("/")[0] for file in files)})
        names = {file[len(top) + 1 :] for file in files for top in folders if file.startswith(f"{top}/")}
        names.update(*map(self._optional_headers, files))
        return Inputs((*files, *filter(os.path.isfile, named)), tuple(sorted(names)), tuple(folders))


def _stamp(file: str) -> _Stamp | None:
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    if stat.S_ISDIR(status.st_mode):
        return None
    return _Stamp(status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino)


def _entries(folder: str) -> set[str] | None:
    """In lower case, since a file system may ignore it. None if the folder may hold any name."""
    try:
        return {"", ".", "..", *map(str.lower, os.listdir(f"{folder}/"))}  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return set()
    except OSError:
        return None


def _optional_headers(file: str) -> list[str]:
    with contextlib.suppress(OSError):
        return [os.fsdecode(name) for name in _OPTIONAL_HEADER.findall(Path(file).read_bytes())]
    return []


def recall(record: Path) -> Any:
    """None if the file is missing or damaged, which unpickling may show by any exception."""
    with contextlib.suppress(Exception):
        return pickle.loads(record.read_bytes())
    return None


def store(record: Path, value: object) -> None:
    """A cache that is read-only only costs time."""
    with contextlib.suppress(OSError):
        write_whole(record, pickle.dumps(value))


@cache
def _composer_version() -> bytes:
    """Its own source stands for a version number that nobody can forget to raise."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()


def fingerprint(*request: object) -> str:
    """A file's name for what this very composer makes of a request."""
    return hashlib.sha256(_composer_version() + ascii(request).encode()).hexdigest()[:24]


def remembered(record: Path, work: Callable[[], tuple[T, Inputs]]) -> T:
    """The result of `work`, which is done again only if one of its inputs has changed."""
    kept: tuple[T, Receipt | None] | None = recall(record)
    if kept and Survey().holds(kept[1]):
        return kept[0]
    began = time.time_ns()
    result, inputs = work()
    store(record, (result, Survey().receipt(inputs, began)))
    return result
