"""Another project's source, as a manifest pins it. It is fetched once, checked, and kept in the cache."""

import hashlib
import json
import os
import re
import shutil
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

from pydantic import AfterValidator

from patina_rtos import limits
from patina_rtos.files import exclusively, write_whole
from patina_rtos.package.registries import FetchFailed, from_debian, from_pypi
from patina_rtos.paths import cache_dir
from patina_rtos.tables import Table, Text
from patina_rtos.units import format_size


def _matching(pattern: str, rule: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise ValueError(f"must be {rule}")
        return text

    return AfterValidator(check)


_Word = Annotated[str, _matching(r"[A-Za-z0-9][\w.+~:-]{0,99}", "a word of letters, digits and . + ~ : _ -")]
_Inside = Annotated[Text, _matching(r"(?!/)(?!(.*/)?\.\.(/|$)).*", "a folder inside the archive")]


class Pin(Table):
    registry: Literal["pypi", "debian"]
    name: _Word
    version: _Word
    sha256: Annotated[str, _matching("[0-9a-fA-F]{64}", "64 hexadecimal digits"), AfterValidator(str.lower)]
    licence: Text
    folder: _Inside = "."  # what $source stands for, below the archive's top folder
    suite: _Word = "stable"  # the release of Debian that has this version

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


def outside_source(pin: Pin) -> Path:
    """Raises FetchFailed. Nothing enters the cache before its hash is known to be right."""
    sources = cache_dir() / "sources"
    home = sources / pin.sha256
    if not _is_intact(home, pin.folder):
        with exclusively(sources), tempfile.TemporaryDirectory(dir=sources) as scratch:
            if not _is_intact(home, pin.folder):  # Another build may have had the lock for just this.
                unpacked = _unpack(_download(pin, Path(scratch)), Path(scratch, "unpacked"))
                shutil.rmtree(home, ignore_errors=True)
                unpacked.rename(home)
                listing = {name: [_modified(home / name), _sha256(home / name)] for name in _names(home, ".")}
                write_whole(home.with_suffix(".json"), json.dumps(listing).encode())
    if not (home / pin.folder).is_dir():
        raise FetchFailed(f"its archive has no folder '{pin.folder}'")
    return (home / pin.folder).resolve()


def _names(home: Path, folder: str) -> set[str]:
    """Without hidden files, which editors and file managers leave."""
    return {
        os.path.relpath(Path(parent, name), home)
        for parent, _, names in os.walk(home / folder)
        for name in names
        if not name.startswith(".")
    }


def _modified(file: Path) -> int:
    return file.stat().st_mtime_ns


def _sha256(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _is_intact(home: Path, folder: str) -> bool:
    """The bill of materials vouches for these files. A copied cache has other times, and must still do."""
    try:
        listing = json.loads(home.with_suffix(".json").read_bytes())
        names = {name for name in listing if PurePosixPath(name).is_relative_to(folder)}
        return names == _names(home, folder) and all(
            _modified(home / name) == listing[name][0] or _sha256(home / name) == listing[name][1]
            for name in names
        )
    except (OSError, ValueError):
        return False


def _download(pin: Pin, scratch: Path) -> Path:
    print(f"patina: fetching {pin} from {pin.registry}", file=sys.stderr, flush=True)
    if pin.registry == "pypi":
        archives = from_pypi(pin.name, pin.version, scratch)
    else:
        archives = from_debian(pin.name, pin.suite, scratch)
    found = []
    for archive in archives:
        if (digest := _sha256(archive)) == pin.sha256:
            return archive
        found.append(f"{archive.name} has the SHA-256 hash {digest}")
    raise FetchFailed(
        f"the manifest pins {pin.sha256}, but {', and '.join(found) or 'the registry has no archive'}"
    )


def _plain_files(archive: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
    """No link is made, so none can lead out of the folder."""
    size = 0
    for count, member in enumerate(archive):
        size += member.size
        if size > limits.SOURCE_BYTES or count >= limits.SOURCE_FILES:
            most = f"{format_size(limits.SOURCE_BYTES)} and {limits.SOURCE_FILES} files"
            raise FetchFailed(f"its archive holds more than the limit of {most}")
        if member.name.startswith("/") or ".." in PurePosixPath(member.name).parts:
            raise FetchFailed(f"its archive has the path {member.name!r}, which leads out of it")
        if member.isfile():
            yield member


def _unpack(path: Path, folder: Path) -> Path:
    """Gives the archive's one top folder, if it has one."""
    folder.mkdir()
    try:
        with tarfile.open(path) as archive:
            for member in _plain_files(archive):
                (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                content = archive.extractfile(member)
                assert content
                with (folder / member.name).open("wb") as file:
                    shutil.copyfileobj(content, file)
    except (tarfile.TarError, EOFError):
        raise FetchFailed(f"{path.name} is not a tar archive") from None
    tops = list(folder.iterdir())
    return tops[0] if len(tops) == 1 and tops[0].is_dir() else folder
