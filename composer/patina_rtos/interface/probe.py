"""Has the real compiler read a header, with the flags of the real build, and say what its types are."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path

from patina_rtos.compiler import DEBUG_FLAGS, ask
from patina_rtos.diagnostics import Diagnostic, Where, raise_if_any
from patina_rtos.interface.c_type import CType, Form
from patina_rtos.interface.dwarf import Signature, read_probes
from patina_rtos.interface.prototypes import Declaration, WrittenParameter, find_declarations
from patina_rtos.interface.tokens import read_tokens

_PREFIX = "patina_probe_"
#: About one parameter. The debug information drops the const of `const uuid *`, so that is asked for apart.
_QUESTIONS = (
    " patina_type_{0} *patina_parameter_{0};"
    " typedef __typeof__(*__builtin_choose_expr(__builtin_classify_type(*patina_parameter_{0})"
    ' == __builtin_classify_type(""), *patina_parameter_{0}, "")) patina_target_{0};'
    " char (*patina_is_const_{0})"
    "[1 + __builtin_types_compatible_p(patina_target_{0} *, const patina_target_{0} *)];"
)
_QUIET = ("-w", "-fdiagnostics-color=never", "-fmessage-length=0")
_ERROR = re.compile(r"^(?:(.+?):(\d+):(?:\d+:)?|[^:\n]+:) (?:fatal )?error: (.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Prototype:
    declaration: Declaration
    signature: Signature
    #: Each parameter's text, if it was found, and its type as written: an array is still one.
    parameters: Sequence[tuple[WrittenParameter | None, CType]]


@dataclass(frozen=True)
class Reading:
    prototypes: list[Prototype]
    files: list[str]
    tested_macros: set[str]


def _errors(said: str, header: Path, folder: Path) -> Iterator[Diagnostic]:
    for file, line, message in _ERROR.findall(said) or [("", "", said.strip())]:
        message = re.sub(r"typedef 'patina_\w+' {aka (.*)}", r"type \1", message)
        is_unknown = re.search("unknown type name|PATINA_", message)
        hint = (
            "a header must include all that it needs (<patina.h> for the annotations)" if is_unknown else None
        )
        yield Diagnostic(
            Where(folder / file if line and file != _PREFIX else header, int(line or 0) or None),
            message,
            hint,
        )


def _served(
    declarations: Iterator[Declaration], header: Path, folder: Path, is_alone: bool
) -> list[Declaration]:
    """What the header itself declares and leaves to a source to define, each once."""
    is_header = cache(lambda file: os.path.realpath(folder / file) == os.path.realpath(header))
    own: dict[str, Declaration] = {}
    others = set()
    for declaration in declarations:
        name = declaration.name.text
        if not declaration.is_external:
            others.add(name)
        elif is_header(declaration.name.file) and declaration.parameters is not None:
            first = own.setdefault(name, declaration)
            fullest = first if first.parameters else replace(declaration, name=first.name)
            own[name] = replace(fullest, label=declaration.label or first.label)
    return [declaration for name, declaration in own.items() if not (is_alone and name in others)]


def _probe(index: int, declaration: Declaration) -> str:
    """A function whose variables' types say all that is wanted of one declaration."""
    parameters = list(enumerate(declaration.parameters or ()))
    typedefs = [parameter.as_typedef(f"patina_type_{place}") for place, parameter in parameters]
    in_bounds = set(re.findall(r"[\w$]+", " ".join(text.partition("[")[2] for text in typedefs)))
    lines = [f"__typeof__({declaration.name.text}) *patina_function;"]
    for place, parameter in parameters:
        if parameter.name and parameter.name.text in in_bounds:
            alias = f"patina_bound_{place}"
            lines.append(f"{parameter.as_typedef(alias)} {alias} {parameter.name.text};")
    lines += [text + _QUESTIONS.format(place) for place, text in enumerate(typedefs)]
    head = f"__attribute__((__used__)) void {_PREFIX}{index}(void)"
    return f'\n# {declaration.name.line} "{_PREFIX}"\n{head} {{ {" ".join(lines)} }}\n'


def _written_type(answers: Mapping[str, CType], place: int) -> CType:
    aliased = answers[f"patina_parameter_{place}"]
    written = replace(aliased, names=aliased.names[1:])
    if written.target:
        is_const = answers[f"patina_is_const_{place}"].size == 2
        written = replace(written, target=replace(written.target, const=is_const))
    return written


def _prototype(declaration: Declaration, signature: Signature, answers: Mapping[str, CType]) -> Prototype:
    """Where the text was misread, the function's own type shows it, and has the last word."""
    texts = declaration.parameters or ()
    if len(texts) != len(signature.parameters):
        return Prototype(declaration, signature, [(None, passed) for passed in signature.parameters])
    pairs = ((_written_type(answers, place), passed) for place, passed in enumerate(signature.parameters))
    types = (written if written.form in (Form.ARRAY, passed.form) else passed for written, passed in pairs)
    return Prototype(declaration, signature, list(zip(texts, types, strict=True)))


def read_header(header: Path, command: Sequence[str], folder: Path, through: Path | None) -> Reading:
    """Alone, or as the source `through` has it. The compiler runs in `folder`."""
    with tempfile.TemporaryDirectory() as scratch:
        expanded, compiled = Path(scratch, "header.i"), Path(scratch, "header.o")
        source = [str(through)] if through else ["-include", str(header), "-xc", "-"]
        done = ask(
            [*command, *_QUIET, "-DPATINA_READING_INTERFACE", "-E", "-dU", *source, "-o", expanded], folder
        )
        if done.returncode != 0:
            raise_if_any(_errors(done.stderr, header, folder))
        text = expanded.read_text(encoding="utf-8", errors="surrogateescape")
        tested = set(re.findall(r"^#(?:define|undef) (\w+)", text, re.MULTILINE))
        text = re.sub(r"^#(?:define|undef) .*", "", text, flags=re.MULTILINE)
        tokens, files = read_tokens(text)
        served = _served(find_declarations(tokens), header, folder, is_alone=not through)

        def compile_with(probes: str) -> str | None:
            expanded.write_text(text + probes, encoding="utf-8", errors="surrogateescape")
            flags = [*_QUIET, *DEBUG_FLAGS, "-fno-lto", "-c", str(expanded), "-o", str(compiled)]
            result = ask([*command, *flags], folder)
            return result.stderr if result.returncode != 0 else None

        if (said := compile_with("".join(_probe(*each) for each in enumerate(served)))) is not None:
            own = compile_with("")  # Else it is a type that no call could pass, and one error says so.
            raise_if_any(_errors(own, header, folder) if own else islice(_errors(said, header, folder), 1))
        probes = read_probes(compiled, _PREFIX) if served else {}

    probed = ((declaration, *probes[f"{_PREFIX}{index}"]) for index, declaration in enumerate(served))
    prototypes = [_prototype(each, signature, answers) for each, signature, answers in probed if signature]
    return Reading(prototypes, [str(folder / file) for file in files if not file.startswith("<")], tested)
