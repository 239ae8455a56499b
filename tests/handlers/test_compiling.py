"""What clang makes of ordinary C is accepted, and a mistake is reported at its line."""

import re
import struct

import pytest

from patina_rtos.compose.languages import bpf
from patina_rtos.compose.languages.bpf import Terms, check_program, compile_program, refusal
from patina_rtos.compose.languages.bpf_order import with_forward_jumps
from patina_rtos.diagnostics import CompositionError, Where

from .assembly import ADD, EXIT, JA, JEQ, JMP, R0, STATE, jump, load, op, slot
from .rig import HERE, Job, emulate, judge

ORDINARY = HERE / "ordinary/handlers.bpf.c"
TERMS = Terms(64, 256, 64)
HEAD = "int handler(volatile unsigned *device, unsigned *state, volatile unsigned *other)\n{\n"


def compiled(name):
    return compile_program(ORDINARY, defines=[f"{name}=handler"]).code


@pytest.fixture
def source(tmp_path):
    def write(text, name="it.bpf.c"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", re.findall(r"^HANDLER\((\w+)\)", ORDINARY.read_text(), re.MULTILINE))
def test_an_ordinary_handler_is_accepted(name):
    verdict = judge(compiled(name), other=64, cost=200)
    assert verdict.error == 0, verdict


def test_a_handler_whose_blocks_were_reordered_does_what_its_source_says(tmp_path, monkeypatch):
    code = check_program(compiled("drain_a_fifo"), TERMS).native
    monkeypatch.setattr(bpf, "with_forward_jumps", lambda code: (code, range(len(code) // 8)))
    assert "backward" in check_program(compiled("drain_a_fifo"), TERMS).reason

    def memory(status, head, received=b""):
        return struct.pack("<II248x4xI32x64s408x", ord("x"), status, head, received)

    jobs = [Job(code, memory(status, head), False) for status, head in [(0, 5), (2, 5), (2, 56)]]
    assert [done[:2] for done in emulate("qemu-mps2", jobs, tmp_path)] == [
        (0, memory(0, 5)),
        (0, memory(2, 21, bytes(5) + b"x" * 16)),
        (1, memory(2, 72, b"x" * 8 + bytes(48) + b"x" * 8)),
    ]


def test_a_shared_ending_moves_behind_all_that_jump_to_it():
    start, rare = load(4, R0, STATE), op(ADD, R0, 1)
    code, came_from = with_forward_jumps(
        start + jump(JEQ, R0, 0, 1) + EXIT + rare + slot(JMP | JA, offset=-3)
    )
    assert code == start + jump(JEQ, R0, 0, 1) + slot(JMP | JA, offset=2) + rare + slot(JMP | JA) + EXIT
    assert came_from == [0, 1, 1, 3, 4, 2]


def mistakes_in(path):
    try:
        program = compile_program(path)
    except CompositionError as error:
        return list(error.diagnostics)
    return [refusal(program, check_program(program.code, TERMS))]


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("past the end", "state[device[0]] = 1;"),
        ("past the end", "if (state[1] <= 64) state[state[1]] = 1;"),
        ("before the start", "state[-1] = 1;"),
        ("aligned", "*(volatile unsigned *)((char *)state + 2) = 1;"),
        ("backward", "while (device[0]) {}"),
        ("stored whole", "*(void **)state = state;"),
        ("32 bits", "*(volatile long long *)device = 1;"),
        ("not hold a number", "volatile unsigned unset[2]; state[0] = unset[1];"),
        ("cannot call 'elsewhere'", "extern void elsewhere(void); elsewhere();"),
        ("cannot use 'total'", "extern unsigned total; total++;"),
        ("outside its memory", "static const char table[] = {3, 1, 4, 1}; state[0] = table[device[0] & 3];"),
        ("undeclared identifier", "state[0] = misspelt;"),
    ],
)
def test_a_mistake_is_reported_at_its_line(source, words, line):
    path = source(f"{HEAD}device[3] = 1;\n{line}\ndevice[2] = 1;\nreturn 0;\n}}\n")
    (mistake,) = mistakes_in(path)
    assert mistake.where == Where(path, 4) and words in mistake.message


def test_signed_division_works_or_is_explained(source):
    path = source(HEAD + "return (int)device[0] / (int)device[1];\n}\n")
    try:
        assert judge(compile_program(path).code).error == 0
    except CompositionError as error:
        assert str(error).startswith(f"{path}:3: this clang has no signed division")


def test_a_builtin_works_or_is_explained(source):
    path = source(HEAD + "return __builtin_ctz(device[0]);\n}\n")
    try:
        assert judge(compile_program(path).code).error == 0
    except CompositionError as error:
        assert str(error).startswith(f"{path}:3: this clang has no 'cttz'")


def test_a_mistake_in_a_header_is_reported_there(source, tmp_path):
    (tmp_path / "with space").mkdir()
    header = source("static void clear(unsigned *state)\n{\n    state[AT] = 0;\n}\n", "with space/clear.h")
    path = source(f"#include <clear.h>\n{HEAD}clear(state);\nreturn 0;\n}}\n")
    program = compile_program(path, [header.parent], ["AT=64"])
    assert refusal(program, check_program(program.code, TERMS)).where == Where(header, 3)
    assert program.inputs == (path, header)


def test_a_dear_handler_is_told_its_cost():
    program = compile_program(ORDINARY, defines=["drain_a_fifo=handler"])
    cost = check_program(program.code, TERMS).cost
    outcome = check_program(program.code, TERMS._replace(most_cost=cost - 1))
    assert outcome.is_safe and not outcome.is_accepted
    assert f"it costs {cost} instructions" in str(refusal(program, outcome))


def test_the_only_global_function_is_the_handler_whatever_its_name(source):
    assert judge(compile_program(source("int on_edge(void) { return 1; }")).code).cost == 2
    for text in ("", "int one(void) { return 1; }\nint two(void) { return 2; }"):
        with pytest.raises(CompositionError, match="clearly the handler"):
            compile_program(source(text))


def test_a_missing_clang_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CompositionError, match="clang is not on the PATH"):
        compile_program(ORDINARY)
