"""A user's text inside generated C, where it must stay text."""

from pathlib import Path

_PLAIN = frozenset(
    b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 !#$%&'()+,-./:;<=>[]^_{|}~"
)


def string_literal(text: str) -> str:
    """In UTF-8. Nothing in it can end it, open a comment or form a trigraph."""
    return '"' + "".join(chr(byte) if byte in _PLAIN else f"\\{byte:03o}" for byte in text.encode()) + '"'


def include_line(header: Path) -> str:
    """A header's name knows no escapes, but it has two kinds of quotes."""
    return f"#include <{header}>\n" if '"' in str(header) else f'#include "{header}"\n'
