"""The preprocessor's output as a tree of brackets, in which each token knows where it came from."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""(?P<gap>(?:[ \t\r\f\v]|/\*(?s:.*?)\*/|//.*)*)
    (?: (?P<directive>^\#.*) | (?P<end>\n) | (?P<text>
          (?:u8|[uUL])? (?: R"(?P<fence>[^(\s]*)\((?s:.*?)\)(?P=fence)"
                        | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' )
        | \d(?:'?\w)* | (?:[\w$]|\\U\w{8})+ | <: | :> | <% | %> | \S ) )""",
    re.VERBOSE | re.MULTILINE,
)
_LINE_MARKER = re.compile(r'# (\d+) "(.*)"(?: ([12]))?[ 34]*')
_DIGRAPHS = {"<:": "[", ":>": "]", "<%": "{", "%>": "}"}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(eq=False)
class Token:
    text: str
    file: str
    line: int
    after_gap: bool = True
    inside: list["Token"] = field(default_factory=list)  # an opening bracket stands for all up to its match

    @property
    def is_word(self) -> bool:
        return bool(re.fullmatch(r"(?!\d)[\w$]+", self.text))

    def __str__(self) -> str:
        return f"{' ' * self.after_gap}{self.text}{spell(self.inside)}{_CLOSERS.get(self.text, '')}"


def spell(tokens: Sequence[Token]) -> str:
    return "".join(map(str, tokens))


def split(tokens: Sequence[Token], separator: str) -> Iterator[list[Token]]:
    ends = [index for index, token in enumerate(tokens) if token.text == separator]
    for start, end in zip([-1, *ends], [*ends, len(tokens)], strict=True):
        yield list(tokens[start + 1 : end])


def _file_name(quoted: str) -> str:
    escapes = re.compile(rb"\\(?:([0-7]{3})|(.))")
    return os.fsdecode(escapes.sub(lambda found: found[2] or bytes([int(found[1], 8)]), os.fsencode(quoted)))


def _plainly(token: str) -> str:
    """The preprocessor keeps digraphs, and writes a name's other letters as escapes."""
    if token.endswith(('"', "'")):
        return token
    return _DIGRAPHS.get(token) or re.sub(r"\\U(\w{8})", lambda found: chr(int(found[1], 16)), token)


def read_tokens(text: str) -> tuple[list[Token], list[str]]:
    """Also gives every file that was included. A #line cannot hide which one a token is in."""
    levels: list[list[Token]] = [[]]
    files, open_files, line, starts_line = [], [""], 0, True
    for found in _TOKEN.finditer(text):
        if marker := _LINE_MARKER.fullmatch(found["directive"] or ""):
            line = int(marker[1]) - 1
            if marker[3] == "1":
                open_files.append(_file_name(marker[2]))
                files.append(open_files[-1])
            elif marker[3] == "2" and len(open_files) > 1:
                open_files.pop()
        elif spelling := found["text"] and _plainly(found["text"]):
            if spelling in _CLOSERS.values():
                del levels[max(len(levels) - 1, 1) :]
            else:
                levels[-1].append(Token(spelling, open_files[-1], line, starts_line or bool(found["gap"])))
                levels += [levels[-1][-1].inside] * (spelling in _CLOSERS)
        line += found[0].count("\n")
        starts_line = not found["text"]
    return levels[0], list(dict.fromkeys(files))
