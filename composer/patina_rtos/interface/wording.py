"""How a call crosses, in words: for `patina check --interfaces`, and for the warnings."""

from collections.abc import Iterator

from patina_rtos.interface.c_type import Form
from patina_rtos.interface.model import Function, Kind, Parameter
from patina_rtos.units import format_size


def crossing(parameter: Parameter) -> str:
    element = parameter.element
    if parameter.kind is Kind.VALUE:
        return f"a value of type {element.name}"
    if parameter.kind is Kind.STRING:
        amount = "a string"
    elif parameter.kind is Kind.COUNTED:
        things = "bytes" if element.is_byte else f"{element.name} of {format_size(parameter.size)} each,"
        amount = (
            f"{things} counted by '{parameter.count}'" + " up to what one call carries" * parameter.is_partial
        )
    elif parameter.is_array and element.target:
        amount = f"{parameter.size // (element.target.size or 1)} {element.target.name}"
    else:
        amount = f"one {element.name}"
    directions = ["in"] * parameter.copies_in + ["out"] * parameter.copies_out
    return f"{amount}, {' and '.join(directions)}" + ", as many as the result says" * parameter.is_filled


def describe(function: Function) -> Iterator[str]:
    yield f"{function.name}, at {function.where}"
    yield from (f"  {parameter.name}: {crossing(parameter)}" for parameter in function.parameters)
    result = "nothing" if function.result.form is Form.VOID else function.result.name
    failure = "gives a negative errno value" if function.returns_errors else "is a fault of the caller"
    yield f"  It returns {result}, and a failed call {failure}."
