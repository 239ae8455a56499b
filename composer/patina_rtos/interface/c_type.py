"""A C type as the compiler has laid it out, and how two views of one can differ."""

from dataclasses import dataclass
from enum import Enum, auto


class Form(Enum):
    VOID = auto()
    INTEGER = auto()
    BOOL = auto()
    ENUM = auto()
    FLOAT = auto()  # float or double
    EXOTIC = auto()  # any other number: complex, fixed-point or of half precision
    VECTOR = auto()
    STRUCT = auto()  # or a union
    ARRAY = auto()
    POINTER = auto()
    FUNCTION = auto()


WHOLE_NUMBERS = (Form.INTEGER, Form.BOOL, Form.ENUM)
SCALARS = (*WHOLE_NUMBERS, Form.FLOAT, Form.EXOTIC)


@dataclass(frozen=True)
class CType:
    form: Form
    #: Without qualifiers: as the source spells it, and then through each typedef. Empty if it has no name.
    names: tuple[str, ...]
    size: int | None  # None if it is incomplete
    alignment: int = 1  # enough for it, and perhaps more
    signed: bool = False
    const: bool = False
    byte_order: int = 0  # not 0 if it is other than the CPU's
    target: "CType | None" = None  # an array's element; what a parameter points to
    members: tuple["Member", ...] = ()
    constants: tuple[tuple[str, int], ...] = ()  # of an enum

    @property
    def name(self) -> str:
        return self.names[0] if self.names else "an unnamed type"

    @property
    def is_plain_number(self) -> bool:
        return self.form in (*WHOLE_NUMBERS, Form.FLOAT)

    @property
    def is_char(self) -> bool:
        return "char" in self.names

    @property
    def is_byte(self) -> bool:
        return self.form is Form.VOID or (self.form is Form.INTEGER and self.size == 1)


@dataclass(frozen=True)
class Member:
    name: str  # empty for an anonymous struct or union
    type: CType
    bit_offset: int
    bits: int | None  # of a bit-field


def obstacle(c_type: CType, member: str = "") -> str | None:
    """Why a copy of the type's bytes would mean nothing in another component, or None."""
    place = f" in its member '{member}'" if member else ""
    if c_type.form is Form.POINTER:
        return f"holds a pointer{place}" if member else "is a pointer"
    if c_type.form is Form.ARRAY and c_type.target:
        return obstacle(c_type.target, member) if c_type.size else f"has an array of no fixed length{place}"
    found = (obstacle(each.type, ".".join(filter(None, (member, each.name)))) for each in c_type.members)
    return next(filter(None, found), None)


def constant_difference(ours: CType, theirs: CType) -> str | None:
    """Between two views of an enum. A constant that only one of them has does no harm."""
    values = dict(theirs.constants)
    for name, value in ours.constants:
        if values.get(name, value) != value:
            return f"is '{ours.name}', whose {name} there is {values[name]}, not {value}"
    return None


def _sign_difference(ours: CType, theirs: CType) -> str | None:
    """Plain char is what each side's own flags make it."""
    if ours.form is theirs.form is Form.INTEGER and ours.signed != theirs.signed and not ours.is_char:
        return f"is '{ours.name}', which is {'signed' if theirs.signed else 'unsigned'} only there"
    return None


def layout_difference(ours: CType, theirs: CType, *, is_in_same_type: bool = False) -> str | None:
    """How the same bytes would mean something else in `theirs`, in words that end with our figure.

    A source that writes another type may mean another sign. One that writes the same type does not.
    """
    if (ours.form in WHOLE_NUMBERS) != (theirs.form in WHOLE_NUMBERS) or (
        ours.form is not theirs.form and ours.form not in WHOLE_NUMBERS
    ):
        return f"is '{theirs.names[-1] if theirs.names else theirs.name}' there, not '{ours.name}'"
    if ours.size != theirs.size:
        if ours.name != theirs.name:
            return f"is '{theirs.name}' of size {theirs.size} there, not '{ours.name}' of size {ours.size}"
        return f"is '{ours.name}', whose size there is {theirs.size}, not {ours.size}"
    if ours.byte_order != theirs.byte_order:
        return f"is '{ours.name}', with its bytes in another order there"
    is_same = is_in_same_type or ours.name == theirs.name
    if found := constant_difference(ours, theirs) or (is_same and _sign_difference(ours, theirs)):
        return found
    if ours.form is Form.ARRAY and ours.target and theirs.target:
        return layout_difference(ours.target, theirs.target, is_in_same_type=is_same)
    if len(ours.members) != len(theirs.members):
        return f"is '{ours.name}', which has {len(theirs.members)} members there, not {len(ours.members)}"
    for our, their in zip(ours.members, theirs.members, strict=True):
        is_another = our.name != their.name and ours.names == theirs.names
        if is_another or (our.bit_offset, our.bits) != (their.bit_offset, their.bits):
            return f"is '{ours.name}', whose member '{our.name}' lies elsewhere there"
        if our.bits:
            inner = constant_difference(our.type, their.type) or _sign_difference(our.type, their.type)
        else:
            inner = layout_difference(our.type, their.type, is_in_same_type=is_same)
        if inner:
            return f"is '{ours.name}', whose member '{our.name}' {inner}"
    return None
