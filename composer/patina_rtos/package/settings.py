"""Options and rights: how a manifest defines one, and which values it then takes."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from patina_rtos import limits
from patina_rtos.diagnostics import did_you_mean, suggest
from patina_rtos.package.forms import FORMS, FormName
from patina_rtos.tables import Table, Text, between, show
from patina_rtos.units import format_duration, format_size, parse_duration, parse_size

Scalar = int | bool | str
Value = Scalar | tuple[Scalar, ...]

#: As a right, it stands for the name of the client.
CLIENT = "$client"

_RANGES = {
    "integer": (-(1 << 63) + 1, (1 << 63) - 1),
    "size": (0, (1 << 32) - 1),
    "duration": (0, (1 << 63) - 1),
    "pin": (0, 0xFFFF),
}
_FORMATS: dict[str, Callable[[int], str]] = {"size": format_size, "duration": format_duration}


class WrongValue(ValueError):
    """Its text completes a sentence that begins with the value."""

    def __init__(self, problem: str, hint: str | None = None) -> None:
        super().__init__(problem)
        self.hint = hint
        self.index: int | None = None  # of the entry, in a list


class Setting(Table):
    """docs/packages.md explains the keys."""

    type: Literal[
        "integer", "size", "duration", "boolean", "string", "pin",
        "integer[]", "size[]", "duration[]", "boolean[]", "string[]", "pin[]",
    ]  # fmt: skip
    description: Text | None = None
    default: Any = None
    min: Any = None
    max: Any = None
    choices: list[Any] = Field([], max_length=limits.LIST_ENTRIES)
    form: FormName | None = None

    @property
    def element(self) -> str:
        return self.type.removesuffix("[]")

    @property
    def is_list(self) -> bool:
        return self.type != self.element

    def among(self, pins: int | None) -> Self:
        """For a device with so many pins."""
        if pins is None or self.element != "pin":
            return self
        return self.model_copy(update={"max": min(self._bounds()[1], pins - 1)})

    def read(self, written: object, labels: Mapping[str, int]) -> Value:
        """`labels` are the board's names for pins."""
        if not self.is_list:
            return self._allowed(self._typed(written, labels))
        if not isinstance(written, list):
            raise WrongValue("must be a list in square brackets", f"write [{show(written)}]")
        if len(written) > limits.LIST_ENTRIES:
            raise WrongValue(f"has more than the limit of {limits.LIST_ENTRIES} entries")
        entries: list[Scalar] = []
        try:
            for entry in written:
                entries.append(self._allowed(self._typed(entry, labels)))
        except WrongValue as wrong:
            wrong.index = len(entries)
            raise
        return tuple(entries)

    def format(self, value: Value) -> str:
        if isinstance(value, tuple):
            return f"[{', '.join(map(self.format, value))}]"
        return (
            _FORMATS[self.element](int(value))
            if self.element in _FORMATS
            else json.dumps(value, ensure_ascii=False)
        )

    def faults(self) -> Iterator[tuple[str, str]]:
        """Of the definition itself: the key, and what is wrong."""
        bounds = [(key, getattr(self, key)) for key in ("min", "max") if getattr(self, key) is not None]
        if bounds and self.element not in _RANGES:
            yield bounds[0][0], f"{bounds[0][0]} has no meaning for a {self.element}"
            return
        if self.form and self.element != "string":
            yield "form", f"form has no meaning for a {self.element}"
            return
        key, written = "", None
        try:
            for key, written in (*bounds, *(("choices", choice) for choice in self.choices)):  # noqa: B007
                self._typed(written, {})
            if self._bounds()[0] > self._bounds()[1]:
                yield "min", f"min = {show(self.min)} is above max = {show(self.max)}"
            elif self.default is not None:
                key, written = "default", self.default
                self.read(written, {})
        except WrongValue as wrong:
            is_label = "label" in str(wrong) and self.element == "pin"
            problem = (
                "must give pins by number: only a script can use a board's labels" if is_label else wrong
            )
            yield key, f"{key} = {show(written)} {problem}"

    def _bounds(self) -> tuple[int, int]:
        least, most = _RANGES.get(self.element, (0, 0))
        return (
            least if self.min is None else max(least, int(self._typed(self.min, {}))),
            most if self.max is None else min(most, int(self._typed(self.max, {}))),
        )

    def _typed(self, written: object, labels: Mapping[str, int]) -> Scalar:
        match self.element, written:
            case ("size" | "duration", _):
                try:
                    return (parse_size if self.element == "size" else parse_duration)(written)
                except ValueError as error:
                    raise WrongValue(str(error)) from None
            case "boolean", bool():
                return written
            case "boolean", _:
                raise WrongValue("must be true or false")
            case "string", str():
                return self._in_form(_string(written))
            case "string", _:
                raise WrongValue("must be a string in quotes")
            case "pin", str() if written in labels:
                return labels[written]
            case "pin", str():
                raise WrongValue(
                    "is not the board's label of a pin", suggest(written, labels) or "give a pin's number"
                )
            case _, int() if not isinstance(written, bool):
                return written
        raise WrongValue("must be a whole number without quotes")

    def _in_form(self, text: str) -> str:
        """The default may be a word that stands for no such thing."""
        if not self.form or text.strip().lower() == self.default:
            return self.default if self.form else text
        form = FORMS[self.form]
        try:
            return form.spell(text.strip())
        except ValueError:
            is_word = isinstance(self.default, str) and self.default.isalpha()
            raise WrongValue(f"must be {f'{show(self.default)} or ' * is_word}{form.description}") from None

    def _allowed(self, value: Scalar) -> Scalar:
        choices = [self._typed(choice, {}) for choice in self.choices]
        if choices and value not in choices:
            hint = did_you_mean(value, map(str, choices)) if isinstance(value, str) else None
            raise WrongValue(f"is not one of {', '.join(map(self.format, choices))}", hint)
        least, most = self._bounds()
        if self.element in _RANGES and not least <= int(value) <= most:
            raise WrongValue(f"is out of range: it must be from {self.format(least)} to {self.format(most)}")
        return value


_Few = Annotated[int, between(0, 16)]


class Needs(Table):
    """What a server must have more of."""

    locks: _Few = 0
    channels: _Few = 0
    pages: _Few = 0


class Right(Setting):
    each_needs: Needs | None = None  # for each unit that any client is given
    exclusive: bool = False  # no two clients may hold one value
    macro_prefix: Text | None = None  # a client that names a pin by its label gets a macro of that


def _string(text: str) -> str:
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        raise WrongValue("is not UTF-8 text") from None
    if "\0" in text:
        raise WrongValue("holds a null character, where a C string would end")
    if size > limits.STRING_BYTES:
        raise WrongValue(f"is longer than the limit of {limits.STRING_BYTES} bytes")
    return text
