"""Finds the names that a header declares, and the text of each function's parameters.

Only the source has parameters' names, their annotations and the length of `T name[6]`. What any of it
means is left to the compiler: see probe.py.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from patina_rtos.interface.tokens import Token, spell, split


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _spellings(text: str) -> frozenset[str]:
    return frozenset(form.format(word) for word in _words(text) for form in ("{}", "__{}", "__{}__"))


_TAGS = _words("struct union enum")
_TYPE_WORDS = _spellings("signed") | _words(
    "void char short int long unsigned float double _Bool _Complex __complex __complex__ _Fract _Accum _Sat"
)
_QUALIFIERS = _spellings("const volatile restrict inline") | _words(
    "typedef extern static register _Atomic _Noreturn _Thread_local __thread __extension__"
)
#: Each is followed by brackets.
_TYPE_OPERATORS = _spellings("typeof typeof_unqual") | {"_Atomic"}
_LABELS = _spellings("asm")
_REMARKS = {"__attribute__", "__attribute", "_Alignas", "alignas", *_LABELS}
_ASSERTIONS = {"_Static_assert", "static_assert"}

_ANNOTATION = re.compile(r'\bpatina_crosses_(\w+)(?:\s*\(\s*"(.*?)"\s*\))?')
_CONVENTION = re.compile(r'\b_*pcs_*\s*\(\s*"([\w-]+)"')


@dataclass(frozen=True)
class WrittenParameter:
    tokens: Sequence[Token]
    name: Token | None
    bound: str  # between the brackets of `T name[...]`

    @property
    def annotations(self) -> dict[str, str]:
        """Each without its PATINA_, in lower case, and with its argument."""
        return dict(_ANNOTATION.findall(spell(self.tokens)))

    def as_typedef(self, alias: str) -> str:
        """Gives the name to the type as it is written, before an array decays."""
        tokens = _outside_a_prototype(self.tokens, self.name, alias)
        return f"typedef {spell(tokens)};" if self.name else f"typedef __typeof__({spell(tokens)}) {alias};"


@dataclass(frozen=True)
class Declaration:
    name: Token
    is_external: bool  # neither static, nor a typedef, nor defined here
    parameters: Sequence[WrittenParameter] | None  # None if it does not look like a function
    label: str | None  # the symbol, if it is not the name
    convention: str | None  # of calls, if it is not the usual one


def _is_standard_attribute(token: Token) -> bool:
    return token.text == "[" and [inner.text for inner in token.inside] == ["["]


def _outside_a_prototype(tokens: Sequence[Token], name: Token | None, alias: str) -> list[Token]:
    """Without what only a parameter may have: `register`, `[static const 4]` and `[*]`."""
    kept = []
    for token in tokens:
        inside = _outside_a_prototype(token.inside, name, alias)
        while token.text == "[" and inside and inside[0].text in {"*", *_QUALIFIERS}:
            del inside[0]
        if token.text != "register" and not _is_standard_attribute(token):
            kept.append(Token(alias, "", 0) if token is name else replace(token, inside=inside))
    return kept


def _without_remarks(tokens: Sequence[Token]) -> list[Token]:
    kept: list[Token] = []
    for token in tokens:
        if token.text == "(" and kept and kept[-1].text in _REMARKS:
            kept.pop()
        elif not _is_standard_attribute(token):
            kept.append(token)
    return kept


def _specifiers(tokens: Sequence[Token]) -> int:
    """How many come before the declarator. An unknown word names the type, unless there is one already."""
    at, has_type = 0, False
    while at < len(tokens):
        word, following = tokens[at].text, [token.text for token in tokens[at + 1 : at + 3]]
        if word in _TAGS:
            at += 1 + (following[:1] != ["{"])
            at += at < len(tokens) and tokens[at].text == "{"
        elif word in _TYPE_OPERATORS and following[:1] == ["("]:
            at += 2
        elif word in _QUALIFIERS:
            at += 1
            continue
        elif word in _TYPE_WORDS or (tokens[at].is_word and not has_type):
            at += 1
        else:
            break
        has_type = True
    return at


def _declarator(tokens: Sequence[Token]) -> tuple[Token | None, Token | None]:
    """Its name, and the brackets that bind to the name first. Those are a `*` if it is a pointer."""
    tokens = [token for token in _without_remarks(tokens) if token.text not in _QUALIFIERS]
    stars = next((index for index, token in enumerate(tokens) if token.text != "*"), len(tokens))
    rest, name, nearest = list(tokens[stars:]), None, None
    if rest and rest[0].is_word and rest[0].text not in {*_TYPE_WORDS, *_TAGS}:
        name = rest.pop(0)
    elif rest and rest[0].text == "(":
        name, nearest = _declarator(rest.pop(0).inside)
    return name, next((token for token in (nearest, *rest[:1], *tokens[:stars]) if token), None)


def _parameters(brackets: Token) -> list[WrittenParameter]:
    found = []
    for tokens in split(list(split(brackets.inside, ";"))[-1], ","):
        bare = _without_remarks(tokens)
        name, nearest = _declarator(bare[_specifiers(bare) :])
        bound = _outside_a_prototype([nearest], None, "")[0].inside if nearest and nearest.text == "[" else []
        if spell(bare).strip() not in ("", "void", "..."):
            found.append(WrittenParameter(tokens, name, spell(bound).strip()))
    return found


def _statements(tokens: Sequence[Token]) -> Iterator[tuple[list[Token], bool]]:
    """Each declaration of the file, and whether a function's body follows it."""
    statement: list[Token] = []
    for token in tokens:
        before = [each.text for each in _without_remarks(statement)] if token.text == "{" else []
        is_body = token.text == "{" and "=" not in before and before[-1:] in ([], ["("], ["["])
        if is_body or token.text == ";":
            yield statement, is_body
            statement = []
        else:
            statement.append(token)


def _label(tokens: Sequence[Token]) -> str | None:
    labels = (brackets.inside for word, brackets in pairwise(tokens) if word.text in _LABELS)
    return next(("".join(piece.text.strip('"') for piece in pieces) for pieces in labels), None)


def find_declarations(tokens: Sequence[Token]) -> Iterator[Declaration]:
    functions: dict[
        str, Declaration
    ] = {}  # A typedef of a function, or __typeof__, passes its parameters on.
    for statement, has_body in _statements(tokens):
        pieces = list(split(statement, ","))
        bare = _without_remarks(pieces[0])
        count = _specifiers(bare)
        if count == len(bare) or bare[0].text in _ASSERTIONS:
            continue
        specifiers = pieces[0][: pieces[0].index(bare[count])]
        pieces[0] = pieces[0][len(specifiers) :]
        words = re.findall(r"[\w$]+", spell([token for token in bare[:count] if token.text != "{"]))
        model = next((functions[word] for word in words if word in functions), None)
        for piece in pieces:
            name, nearest = _declarator(piece)
            if not name:
                continue
            # In the old style of a definition, the parameters' declarations follow the brackets.
            is_old_style = any(a.text == "(" and b.is_word for a, b in pairwise(_without_remarks(piece)))
            is_external = not (
                has_body or is_old_style or {"static", "typedef"} & {token.text for token in specifiers}
            )
            convention = _CONVENTION.search(spell([*specifiers, *piece]))
            found = Declaration(name, is_external, None, _label(piece), convention and convention[1])
            if nearest and nearest.text == "(":
                found = replace(found, parameters=_parameters(nearest))
            elif model and not nearest:
                found = replace(
                    found, parameters=model.parameters, convention=found.convention or model.convention
                )
            if found.parameters is not None:
                functions.setdefault(name.text, found)
            yield found
