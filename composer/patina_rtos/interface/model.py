"""What a server's header declares, in the terms that a stub needs."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from patina_rtos.diagnostics import Where


class Kind(StrEnum):
    VALUE = "value"
    STRING = "string"  # const char *
    ONE = "one"  # a pointer to one element
    ARRAY = "array"  # a pointer, and the size_t after it that counts its elements


class Scalar(StrEnum):
    INTEGER = "integer"
    BOOL = "bool"
    ENUM = "enum"
    FLOAT = "float"  # float or double; see the size
    STRUCT = "struct"  # or a union


@dataclass(frozen=True)
class Parameter:
    """Types are spelt so that `TYPE name` declares one, in code that includes the header."""

    name: str
    kind: Kind
    c_type: str  # the parameter's own type, such as "const struct point *"
    element_type: str  # of the value or of one element, without const: "struct point", "char", "void"
    size: int  # with `alignment`, of `element_type`; 1 for void
    alignment: int
    scalar: Scalar | None  # None for all but a VALUE
    signed: bool  # a VALUE that is a signed integer or enum
    copies_in: bool
    copies_out: bool
    length_name: str | None  # an ARRAY's size_t, which is no Parameter of its own


@dataclass(frozen=True)
class Function:
    """It returns int. `where.file` is the header that declares it."""

    name: str
    where: Where
    parameters: tuple[Parameter, ...]


@dataclass(frozen=True)
class Interface:
    header: Path
    functions: tuple[Function, ...]
