"""Generated types, prototypes and flags. Each call to the server must equal the same call made directly.

PATINA_CALL_SEEDS sets how many systems are tried on each board.
"""

import json
import os
import random
from dataclasses import dataclass, field
from pathlib import Path

import pytest

SEEDS = range(int(os.environ.get("PATINA_CALL_SEEDS", "2")))
FUNCTIONS, MOST_ELEMENTS = 24, 5

COUNTERS = [
    "int",
    "unsigned",
    "uint8_t",
    "int8_t",
    "short",
    "uint16_t",
    "long",
    "int64_t",
    "uint64_t",
    "size_t",
]
INTEGERS = [*COUNTERS, "int_fast8_t", "uint_fast16_t", "int_least16_t", "wchar_t", "intmax_t", "ptrdiff_t"]
FLOATS = ["float", "double", "long double"]
LENGTH_NAMES = ["len", "length", "size", "count", "bytes", "nbytes", "capacity"]
LAYOUT_FLAGS = ["-fpack-struct", "-fpack-struct=2", "-fno-short-enums", "-fshort-wchar", "-fsigned-char"]
CODE_FLAGS = ["-O0", "-Os", "-O3", "-mthumb", "-g0", "-flto", "-std=gnu99", "-fno-omit-frame-pointer"]

HELPERS = """
#include <string.h>
static inline uint64_t next(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state ^ *state >> 29;
}
static inline void mix(uint64_t *state, uint64_t value) { *state += value; next(state); }
"""


@dataclass
class Type:
    """`leaves` has each number inside it: the path there, and its kind."""

    name: str
    leaves: list
    is_scalar: bool = True

    def fill(self, place, state="&state"):
        values = {"integer": "next({})", "bool": "next({}) & 1", "float": "(int16_t)next({}) / 8.0f"}
        values |= {"enum": "next({}) % 3", "complex": "(int16_t)next({}) * (1.0f + 2.0fi)"}
        return "".join(f"{place}{path} = {values[kind].format(state)}; " for path, kind in self.leaves)

    def mix(self, place, state="&state"):
        values = {"float": "(int32_t)({0} * 8)", "complex": "(int32_t)(__real__ {0} + 3 * __imag__ {0})"}
        return "".join(
            f"mix({state}, {values.get(kind, '{0}').format(place + path)}); " for path, kind in self.leaves
        )


def scalar(name, kind="integer"):
    return Type(name, [("", kind)])


@dataclass
class Parameter:
    name: str
    type: Type
    text: str
    count: str | None = None  # C for the number of elements, if it is a pointer
    reads: bool = True
    writes: bool = False
    value: str | None = None  # what the client passes, if not just anything
    is_string: bool = False

    def each(self, statement):
        return f"for (int i = 0; i < (int)({self.count}); i++) {{ {statement(f'{self.name}[i]')}}}\n"


@dataclass
class Generator:
    random: random.Random
    definitions: list = field(default_factory=list)

    def __post_init__(self):
        self.scalars = [
            *map(scalar, INTEGERS),
            *(scalar(name, "float") for name in FLOATS),
            scalar("bool", "bool"),
        ]
        self.scalars += [scalar("float _Complex", "complex"), scalar("char")]
        for index, last in enumerate(("3", "300", "-70000", "1ll << 40")):
            self.definitions.append(f"enum e{index} {{ E{index} = 0, E{index}_LAST = {last} }};")
            self.scalars.append(scalar(f"enum e{index}", "enum"))
        self.records = []
        for index in range(8):
            self.records.append(self.record(f"r{index}"))

    def any_type(self):
        small = [record for record in self.records if len(record.leaves) <= 4]
        return self.random.choice(small if small and self.random.random() < 0.4 else self.scalars)

    def record(self, name):
        members, leaves = [], []
        only = self.random.choice([None, None, scalar("float", "float"), scalar("double", "float")])
        for index in range(self.random.randint(1, 3)):
            member, shape = only or self.any_type(), self.random.choice(["", "", "[SLOTS]", "bits", "union"])
            if shape == "bits" and not only:
                members.append(
                    f"{self.random.choice(['int', 'unsigned'])} m{index} : {self.random.randint(2, 31)};"
                )
                leaves.append((f".m{index}", "integer"))
                continue
            declaration = f"{member.name} m{index}{'[SLOTS]' * (shape == '[SLOTS]')};"
            members.append(f"union {{ {declaration} char u{index}; }};" if shape == "union" else declaration)
            places = [f".m{index}[{at}]" for at in (0, "SLOTS - 1")] if shape == "[SLOTS]" else [f".m{index}"]
            leaves += [(place + path, kind) for place in places for path, kind in member.leaves]
        attribute = self.random.choice(
            ["", "", "", "__attribute__((packed))", "__attribute__((aligned(16)))"]
        )
        self.definitions.append(f"typedef struct {attribute} {{ {' '.join(members)} }} {name};")
        return Type(name, leaves, is_scalar=False)

    def pointer(self, name, element, count, annotation="", shape="*{}"):
        prefix = self.random.choice(["const ", "", "PATINA_OUT "])
        text = f"{annotation}{prefix}{element.name} {shape.format(name)}"
        return Parameter(name, element, text, count, prefix != "PATINA_OUT ", prefix != "const ")

    def counter(self, name, c_type=None):
        c_type = c_type or self.random.choice(COUNTERS)
        return Parameter(
            name, scalar(c_type), f"{c_type} {name}", value=f"next(&state) % {MOST_ELEMENTS + 1}"
        )

    def group(self, name, length_name):
        """Parameters that cross in one way, and the counters that may stand anywhere else."""
        element, way = self.any_type(), self.random.randrange(9)
        if way == 0:
            return [self.pointer(name, element, "1", "PATINA_ONE ")], []
        if way == 1:
            return [self.pointer(name, element, "SLOTS", shape="{}[SLOTS]")], []
        if way == 2:
            return [self.pointer(name, element, f"{name}_n", f"PATINA_COUNT({name}_n) ")], [
                self.counter(f"{name}_n")
            ]
        if way == 3:
            return [self.pointer(name, scalar("uint8_t"), length_name), self.counter(length_name)], []
        if way == 4 and element.name != "char":
            count = name + self.random.choice(["_len", "Count"])
            return [
                self.pointer(name, element, count),
                self.counter(count, None if element.is_scalar else "size_t"),
            ], []
        if way == 5:
            text = f"PATINA_STRING {self.random.choice(['const ', ''])}char *{name}"
            return [Parameter(name, scalar("char"), text, f"strlen({name})", is_string=True)], []
        return [Parameter(name, element, f"{element.name} {name}")], []

    def parameters(self):
        names = self.random.sample(LENGTH_NAMES, self.random.randint(0, 5))
        groups = []
        for index, name in enumerate(names):
            together, apart = self.group(f"p{index}", self.random.choice([name, name.upper(), name.title()]))
            groups += [together, apart]
        self.random.shuffle(groups)
        return [parameter for group in groups for parameter in group]


def definition(head, result, parameters):
    """Its result, and all that it writes, depend on every number that it is given."""
    body = "uint64_t state = 1;\n"
    for p in parameters:
        body += p.each(p.type.mix) if p.count else p.type.mix(p.name)
    body += "".join(p.each(p.type.fill) for p in parameters if p.writes)
    body += "last_state = state;\n"
    body += f"{result.name} result; {result.fill('result')} return result;" if result else ""
    return f"{head}\n{{\n{body}\n}}\n"


def trial(name, result, parameters):
    """Makes one call with arguments from the seed, and sums up what it did, up to well past each buffer."""
    body = ""
    for p in sorted(parameters, key=lambda p: p.count is not None):
        if p.count is None:
            body += f"{p.type.name} {p.name}; " + (
                f"{p.name} = {p.value};\n" if p.value else p.type.fill(p.name)
            )
        elif p.is_string:
            body += f'char {p.name}[] = "abcdefgh"; {p.name}[next(&state) % 9] = 0;\n'
        else:
            whole = Parameter(p.name, p.type, "", f"{MOST_ELEMENTS + 3}")
            body += f"{p.type.name} {p.name}[{whole.count}]; {whole.each(p.type.fill)}"
            body += f"if (direct) memset({p.name}, 0, ({p.count}) * sizeof *{p.name});\n" * (not p.reads)
    call = f"(direct ? direct_{name} : {name})({', '.join(p.name for p in parameters)});\n"
    body += f"{result.name} result = {call}{result.mix('result')}" if result else call
    for p in (p for p in parameters if p.count and not p.is_string):
        body += Parameter(p.name, p.type, "", f"{MOST_ELEMENTS + 3}").each(p.type.mix)
    body += "mix(&state, direct ? direct_state() : served_state());"
    return f"static uint64_t try_{name}(bool direct, uint64_t state)\n{{\n{body}\nreturn state;\n}}\n"


def write_system(folder, seed, both, only_client=()):
    generator = Generator(random.Random(seed))
    choose = generator.random.choice
    header, served, client, checks = "uint64_t served_state(void);\n", "", "", ""
    for name in (f"f{index}" for index in range(FUNCTIONS)):
        result, parameters = choose([None, *[scalar("int")] * 5, *generator.scalars]), generator.parameters()
        head = f"{result.name if result else 'void'} {{}}({', '.join(p.text for p in parameters) or 'void'})"
        header += f"{head.format(name)};\n"
        served += definition(head.format(f"NAMED({name})"), result, parameters)
        client += trial(name, result, parameters)
        checks += f"CHECK(try_{name}(false, round) == try_{name}(true, round));\n"

    def flags(*more):
        return json.dumps([*both, *more, "-w", *generator.random.sample(CODE_FLAGS, 2)])

    files = {
        "calls.h": "#pragma once\n#include <patina.h>\n#include <stdbool.h>\n"
        + "\n".join([*generator.definitions, header]),
        "bodies.h": f'#include "calls.h"\n{HELPERS}static uint64_t last_state;\n{served}',
        "server.c": '#define NAMED(name) name\n#include "bodies.h"\n'
        "uint64_t served_state(void) { return last_state; }\n",
        "app.c": '#define NAMED(name) direct_##name\n#include "bodies.h"\n#include "check.h"\n'
        f"static uint64_t direct_state(void) {{ return last_state; }}\n{client}"
        f"int main(void)\n{{\nfor (int round = 0; round < 8; round++) {{\n{checks}}}\nreturn passed();\n}}\n",
        "system.toml": f"""
            [component.app]
            sources = ["app.c"]
            include = [{json.dumps(str(Path(__file__).parent))}]
            uses = ["server"]
            stack = "64K"
            cflags = {flags(*only_client)}
            [component.server]
            sources = ["server.c"]
            provides = ["calls.h"]
            call_size = "8K"
            defines = {{ SLOTS = {generator.random.randint(1, 3)} }}
            cflags = {flags()}
        """,
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2"])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_call_across_the_boundary_equals_a_direct_one(boot, tmp_path, seed, board):
    both = random.Random(f"{seed} {board}").sample(LAYOUT_FLAGS, seed % 3)
    run = boot(write_system(tmp_path, f"{seed} {board}", both), "--board", board)
    assert (run.status, run.said_by("app")) == (0, ["passed"])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_flag_on_one_side_changes_no_call_or_is_named(boot, tmp_path, seed):
    flag = LAYOUT_FLAGS[seed % len(LAYOUT_FLAGS)]
    run = boot(write_system(tmp_path, seed, [], [flag]))
    if run.status == 2:
        assert f"the cause is {flag}, which only 'app' is compiled with" in run.output
    else:
        assert (run.status, run.said_by("app")) == (0, ["passed"])
