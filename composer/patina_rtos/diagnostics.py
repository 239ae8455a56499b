"""Mistakes in the user's input, in the user's terms."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

_LONGEST_QUOTE = 80


@dataclass(frozen=True)
class Where:
    file: Path
    line: int | None = None

    def __str__(self) -> str:
        here = Path.cwd()
        file = self.file.relative_to(here) if self.file.is_relative_to(here) else self.file
        return f"{file}:{self.line}" if self.line else str(file)


@dataclass(frozen=True)
class Diagnostic:
    """One mistake. `where` is None for one that no file holds, such as a missing tool."""

    where: Where | None
    message: str
    hint: str | None = None

    def __str__(self) -> str:
        return f"{self.where or 'patina'}: {self.message}" + (f"; {self.hint}" if self.hint else "")


@dataclass(frozen=True)
class Findings:
    """What passes collect, so that one mistake hides no other."""

    mistakes: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)


class CompositionError(Exception):
    """All the mistakes that a pass found. The command prints them and exits with 2."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def raise_if_any(diagnostics: Iterable[Diagnostic]) -> None:
    """Raise the diagnostics once each, in the order of files and lines."""

    def position(diagnostic: Diagnostic) -> tuple[str, int]:
        where = diagnostic.where
        return (str(where.file), where.line or 0) if where else ("", 0)

    if found := sorted(dict.fromkeys(diagnostics), key=position):
        raise CompositionError(*found)


def quote(text: str) -> str:
    """The user's text, short enough to read and with its control characters made visible."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def did_you_mean(word: str, valid: Iterable[str]) -> str | None:
    """A hint that names the nearest valid word, if one is near."""
    by_lower_case = {name.lower(): name for name in valid}
    near = difflib.get_close_matches(word[:_LONGEST_QUOTE].lower(), by_lower_case, n=1, cutoff=0.7)
    return f"did you mean {quote(by_lower_case[near[0]])}?" if near else None


def suggest(word: str, valid: Iterable[str]) -> str | None:
    """A hint that names the nearest valid word, or else all of them if they are few."""
    names = list(valid)
    listing = f"choose from {', '.join(names)}" if 0 < len(names) <= 20 else None
    return did_you_mean(word, names) or listing
