"""What a server's header declares, in the terms that a stub needs."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from patina_rtos.diagnostics import Diagnostic, Where
from patina_rtos.interface.c_type import CType, Form

_WORD_BYTES = 4


class Kind(StrEnum):
    VALUE = "value"
    STRING = "string"
    ONE = "one"  # a pointer to one element, or to a whole array of fixed length
    COUNTED = "counted"  # a pointer to as many elements as another parameter says


@dataclass(frozen=True)
class Parameter:
    name: str
    where: Where
    kind: Kind
    type: CType  # as it is passed, so an array is a pointer
    element: CType  # what crosses: the value, or what the pointer leads to
    copies_in: bool = True
    copies_out: bool = False
    count: str | None = None  # the parameter that counts the elements
    is_partial: bool = False  # a count that is too large is lowered to what a call carries
    is_filled: bool = False  # the result says how many elements come back
    is_array: bool = False  # written as `T name[6]`, which is then the element
    is_annotated: bool = False

    @property
    def size(self) -> int:
        return self.element.size or 1

    @property
    def is_number(self) -> bool:
        """A value that C passes in one register or two."""
        return self.kind is Kind.VALUE and self.element.is_plain_number

    @property
    def is_charged_in_full(self) -> bool:
        """Every call counts its size against the call size. Numbers are free, and the rest varies."""
        return self.kind in (Kind.VALUE, Kind.ONE) and not self.is_number


@dataclass(frozen=True)
class Function:
    name: str
    where: Where  # in the header that declares it
    symbol: str
    result: CType
    parameters: tuple[Parameter, ...]
    call_size: int
    convention: str | None = None  # the argument of its `pcs` attribute

    @property
    def returns_errors(self) -> bool:
        return self.result.form is Form.INTEGER and self.result.signed and self.result.size == _WORD_BYTES


@dataclass(frozen=True)
class Interface:
    header: Path
    functions: tuple[Function, ...]
    macros: frozenset[str]  # those that it may depend on
    doubts: tuple[Diagnostic, ...]
