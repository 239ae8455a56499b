"""The files and folders that a script names, relative to the script."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

from patina_rtos.diagnostics import did_you_mean, quote
from patina_rtos.document import Key
from patina_rtos.script.draft import Draft

_SUFFIXES = {
    "sources": (".c", ".S", ".s"),
    "provides": (".h",),
    "libraries": (".a",),
    "scheduler": (".c",),
}


def absolute(path: Path) -> Path:
    """A link to a file stays a link, because its #include lines are relative to where the link is."""
    return Path(os.path.realpath(path.parent)) / path.name


def find_files(draft: Draft, key: Key, patterns: Sequence[str]) -> tuple[Path, ...]:
    """Each file once: in the order of the patterns, and sorted within one."""
    folder = draft.document.path.parent
    suffixes = _SUFFIXES[str(key[-1])]
    kinds = " or ".join(suffixes)
    found: list[Path] = []
    for index, pattern in enumerate(patterns):
        hint = None
        if os.path.isfile(folder / pattern):
            matches = [pattern] if pattern.endswith(suffixes) else []
            problem = f"is not a {kinds} file"
        elif os.path.isdir(folder / pattern):
            matches, problem = [], "is a folder"
            hint = f"write {quote(str(Path(pattern, '*' + suffixes[0])))}"
        elif glob.escape(pattern) != pattern:
            matches, problem = _expand(folder, pattern, suffixes), f"matches no {kinds} file"
        else:
            matches, problem, hint = [], "does not exist", _nearest(folder, pattern, suffixes)
        if not matches:
            draft.diagnostics.append(
                draft.mistake((*key, index), f"{key[-1]}: {quote(pattern)} {problem}", hint)
            )
        found += (absolute(folder / match) for match in matches)
    return tuple(dict.fromkeys(found))


def find_folders(draft: Draft, key: Key, names: Sequence[str]) -> tuple[Path, ...]:
    folder = draft.document.path.parent
    for index, name in enumerate(names):
        if not os.path.isdir(folder / name):
            message = f"{key[-1]}: {quote(name)} is not a folder"
            hint = (
                "name the one that holds it"
                if os.path.isfile(folder / name)
                else _nearest(folder, name, ("",))
            )
            draft.diagnostics.append(draft.mistake((*key, index), message, hint))
    return tuple(dict.fromkeys(Path(os.path.realpath(folder / name)) for name in names))


def _glob(folder: Path, pattern: str) -> list[str]:
    # Unlike Path.glob, this takes absolute patterns and passes over hidden files.
    return sorted(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207


def _expand(folder: Path, pattern: str, suffixes: tuple[str, ...]) -> list[str]:
    """A wildcard never reaches into build/, or a second build would compile the first one's output."""

    def in_build(name: str) -> bool:
        return Path(name).parts[0] == "build" and Path(pattern).parts[0] != "build"

    return [
        name
        for name in _glob(folder, pattern)
        if name.endswith(suffixes) and os.path.isfile(folder / name) and not in_build(name)
    ]


def _nearest(folder: Path, name: str, suffixes: tuple[str, ...]) -> str | None:
    if "\\" in name:
        return "write paths with /"
    siblings = _glob(folder, str(Path(glob.escape(str(Path(name).parent)), "*")))
    return did_you_mean(name, (sibling for sibling in siblings if sibling.endswith(suffixes)))
