"""The file system that an instance of the files package keeps in its part of a flash image."""

import contextlib
import errno
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from patina_rtos.abi import numbers, string
from patina_rtos.model import Component, Instance, System
from patina_rtos.storage import littlefs
from patina_rtos.storage.image import ERASED
from patina_rtos.units import format_size

_LAYOUT_HEADER = "packages/files/layout.h"
_LAYOUT = numbers(_LAYOUT_HEADER, "packages/files/include/files_server.h")
_NO_INLINE_FILES = 0xFFFF_FFFF
_IS_DIRECTORY = 2
#: littlefs gives Linux's numbers, whatever the host is.
_ERRORS = {-2: errno.ENOENT, -17: errno.EEXIST, -20: errno.ENOTDIR, -21: errno.EISDIR, -28: errno.ENOSPC}
_OTHER_GEOMETRY, _NO_ATTRIBUTE = -22, -61


class VolumeError(Exception):
    """Its text says what is wrong with the image."""


@dataclass(frozen=True)
class Place:
    offset: int
    size: int
    block_size: int
    quotas: Mapping[str, int]  # of each client's folder; 0 for an equal part of the rest


def _instance_of(component: Component, package: str) -> Instance | None:
    instance = component.instance
    return instance if instance and instance.package.is_shipped and instance.package.name == package else None


def places(system: System) -> Iterator[Place]:
    for component in system.components.values():
        drivers = (_instance_of(system.components[server], "flash") for server in component.servers)
        if (files := _instance_of(component, "files")) and (flash := next(filter(None, drivers), None)):
            quotas: dict[str, int] = {}
            for rights in files.access.values():
                folder = str(rights["folder"])
                quotas[folder] = max(quotas.get(folder, 0), int(str(rights["quota"])))
            offset, size, block_size = (
                int(str(flash.options[name])) for name in ("offset", "size", "erase_size")
            )
            yield Place(offset, size, block_size, quotas)


class Volume:
    """It works on a copy. Paths have a character for each byte, so that any name can be read."""

    def __init__(self, image: bytes, place: Place) -> None:
        self.place, self.contents = place, bytearray(image[place.offset : place.offset + place.size])
        if (
            len(self.contents) < place.size
            or place.size % place.block_size
            or place.offset % place.block_size
        ):
            raise VolumeError("the flash package's offset and size are not whole blocks within the chip")
        self._module = littlefs.load()
        self._disk: Any = self._module.LittleFS(
            self._module.UserContext(buffer=self.contents),
            mount=False,
            filename_encoding="latin-1",
            block_size=place.block_size,
            block_count=place.size // place.block_size,
            read_size=_LAYOUT["LAYOUT_PROGRAM_BYTES"],
            prog_size=_LAYOUT["LAYOUT_PROGRAM_BYTES"],
            cache_size=_LAYOUT["LAYOUT_CACHE_BYTES"],
            inline_max=_NO_INLINE_FILES,
        )
        with self._explaining(""):
            self._mount()

    def _mount(self) -> None:
        mark = (string(_LAYOUT_HEADER, "LAYOUT_FORMAT_MARK") + "\0").encode()
        rest = self.contents[2 * self.place.block_size :].strip(ERASED)
        if not self.contents.strip(ERASED):
            self._disk.format()
        try:
            self._disk.mount()
        except self._module.LittleFSError:
            if rest != mark:  # With it, the board's own format was cut short.
                raise
            self._disk.format()
            self._disk.mount()
        attribute, version = _LAYOUT["LAYOUT_VERSION_ATTRIBUTE"], bytes([_LAYOUT["LAYOUT_VERSION"]])
        try:
            if self._disk.getattr("/", attribute) != version:
                raise VolumeError("its file system is of a later version than this Patina reads")
        except self._module.LittleFSError as error:
            if error.code != _NO_ATTRIBUTE:
                raise
            self._disk.setattr("/", attribute, version)

    @contextlib.contextmanager
    def _explaining(self, path: str) -> Iterator[None]:
        shown = os.fsdecode(path.encode("latin-1"))
        try:
            yield
        except self._module.LittleFSError as error:
            if error.code in _ERRORS:
                raise OSError(_ERRORS[error.code], os.strerror(_ERRORS[error.code]), shown) from None
            if error.code == _OTHER_GEOMETRY:
                raise VolumeError("its file system has another size or version than the script's") from None
            raise VolumeError(
                "its file system is damaged, or the script's part of it holds other data"
            ) from None
        except OSError as error:  # The module makes these of some errors, with no number or name.
            raise OSError(error.errno, error.strerror or type(error).__name__, shown) from None

    def walk(self, directory: str = "") -> Iterator[tuple[str, int | None]]:
        """Each path below it with its size, which is None for a directory."""
        pending: list[tuple[str, int | None]] = [(directory, None)]
        while pending:
            path, size = pending.pop()
            if path != directory:
                yield path, size
            if size is None:
                with self._explaining(path):
                    found = sorted(self._disk.scandir(f"/{path}"), key=lambda each: each.name, reverse=True)
                pending += (
                    (f"{path}/{e.name}".lstrip("/"), None if e.type == _IS_DIRECTORY else e.size)
                    for e in found
                )

    def size_of(self, path: str) -> int | None:
        with self._explaining(path):
            found = self._disk.stat(f"/{path}")
        return None if found.type == _IS_DIRECTORY else int(found.size)

    def read(self, path: str) -> bytes:
        lfs, disk = self._module.lfs, self._disk.fs
        size = self.size_of(path)
        with self._explaining(path):
            file = lfs.file_open(disk, path, "r", "latin-1")
            data = bytes(lfs.file_read(disk, file, size)) if size else b""
            lfs.file_close(disk, file)
        return data

    def write(self, path: str, data: bytes) -> None:
        lfs, disk, (folder, _, rest) = self._module.lfs, self._disk.fs, path.partition("/")
        if len(rest) > _LAYOUT["FILES_MAX_PATH"]:
            raise VolumeError(f"a path has at most {_LAYOUT['FILES_MAX_PATH']} bytes after its folder")
        with self._explaining(path):
            self._disk.makedirs(path.rpartition("/")[0], exist_ok=True)
            file = lfs.file_open(disk, path, "w", "latin-1")
            lfs.file_write(disk, file, data)
            lfs.file_close(disk, file)
        if (used := self._charge(folder)) > (quota := self._quota(folder)):
            raise VolumeError(
                f"the folder would take {used:,} bytes, and has a quota of {format_size(quota)}"
            )

    def _quota(self, folder: str) -> int:
        quotas, block = self.place.quotas, self.place.block_size
        rest = self.place.size - _LAYOUT["LAYOUT_OWN_BLOCKS"] * block - sum(quotas.values())
        return quotas.get(folder) or max(rest, 0) // max(list(quotas.values()).count(0), 1)

    def _charge(self, folder: str) -> int:
        """As the board counts it, but for directories that have split."""
        block = self.place.block_size
        blocks, entries = 2, 0
        for path, size in self.walk(folder):
            blocks += 2 if size is None else -(-size // (block - _LAYOUT["LAYOUT_POINTER_BYTES"]))
            entries += len(path.rpartition("/")[2]) + _LAYOUT["LAYOUT_ENTRY_BYTES"]
        return blocks * block + entries * _LAYOUT["LAYOUT_ENTRY_FACTOR"]
