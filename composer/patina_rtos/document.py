"""A TOML file: its values from tomllib, and the line of each key from tree-sitter's syntax tree."""

import re
import tomllib
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from patina_rtos import limits
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where, quote

if TYPE_CHECKING:
    from tree_sitter import Node

Key = tuple[str | int, ...]

_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")


class Origin(Protocol):
    """Where keys were written: in one file, or in a script with all that it imports."""

    def where(self, *key: str | int) -> Where: ...

    def folder_of(self, *key: str | int) -> Path:
        """What a path in the key's value is relative to."""


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = _read_text(path)
        self.values = self._parse()

    def where(self, *key: str | int) -> Where:
        """The line of `key`, or of the nearest table around it that the file spells out."""
        while key and key not in self._lines:
            key = key[:-1]
        return Where(self.path, self._lines.get(key, 1))

    def folder_of(self, *key: str | int) -> Path:
        return self.path.parent

    def _parse(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self._text)
        except tomllib.TOMLDecodeError as error:
            raise CompositionError(self._syntax_error(str(error))) from None
        except (RecursionError, ValueError):
            problem = "not valid TOML: a value is nested too deeply or has too many digits"
            raise CompositionError(Diagnostic(Where(self.path), problem)) from None

    def _syntax_error(self, report: str) -> Diagnostic:
        lines = self._text.rstrip().split("\n")
        position = _POSITION.search(report)
        line = min(int(position[1]), len(lines)) if position and position[1] else len(lines)
        cause = _POSITION.sub("", report)
        text = lines[line - 1].strip()
        hint = None
        if "\N{NO-BREAK SPACE}" in lines[line - 1]:
            hint = "the line holds a no-break space; type a plain one"
        elif "\\" in text and cause.startswith(("Unescaped", "Invalid hex")):
            hint = "write paths with /"
        elif cause.startswith(("Invalid value", "Expected newline")) and "=" in text:
            hint = 'words, sizes and durations need straight quotes, as in "restart" or "16K"'
        message = f"not valid TOML: {cause[0].lower()}{cause[1:]} in {quote(text)}"
        return Diagnostic(Where(self.path, line), message, hint)

    @cached_property
    def _lines(self) -> dict[Key, int]:
        # Only a mistake needs a position, so a good script never pays for this second parse.
        import tree_sitter
        import tree_sitter_toml

        parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_toml.language()))
        lines: dict[Key, int] = {}
        elements: Counter[Key] = Counter()
        for node in parser.parse(self._text.encode()).root_node.named_children:
            if node.type == "pair":
                _note_pair(node, (), lines)
            elif node.type in ("table", "table_array_element"):
                table = _key_of(node.named_children[0])
                if node.type == "table_array_element":
                    elements[table] += 1
                    table = (*table, elements[table] - 1)
                _note_value(node, table, lines)
        return lines


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(limits.SCRIPT_BYTES + 1)
        if len(content) <= limits.SCRIPT_BYTES:
            return content.decode("utf-8-sig")
        problem = Diagnostic(
            Where(path), f"the file is larger than the limit of {limits.SCRIPT_BYTES >> 20} MiB"
        )
    except OSError as error:
        problem = Diagnostic(Where(path), f"cannot read the file: {error.strerror}")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        problem = Diagnostic(Where(path, line), "the file is not UTF-8 text", "save it as UTF-8")
    raise CompositionError(problem)


def _key_of(node: "Node") -> Key:
    """The parts of a bare, quoted or dotted key; tomllib undoes the quoting."""
    parts = []
    value = tomllib.loads(f"{(node.text or b'').decode()} = 0")
    while isinstance(value, dict):
        [(part, value)] = value.items()
        parts.append(part)
    return tuple(parts)


def _note_pair(pair: "Node", table: Key, lines: dict[Key, int]) -> None:
    key, value = pair.named_children[:2]
    _note_value(value, (*table, *_key_of(key)), lines)


def _note_value(node: "Node", key: Key, lines: dict[Key, int]) -> None:
    row, _column = node.start_point
    for length in range(1, min(len(key), limits.KEY_DEPTH) + 1):
        lines.setdefault(key[:length], row + 1)
    if len(key) >= limits.KEY_DEPTH:
        return
    children = [child for child in node.named_children if child.type != "comment"]
    for index, child in enumerate(children):
        if node.type == "array":
            _note_value(child, (*key, index), lines)
        elif child.type == "pair":
            _note_pair(child, key, lines)
