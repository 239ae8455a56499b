import json
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from patina_rtos import qemu
from patina_rtos.abi import numbers
from patina_rtos.board import load_board
from patina_rtos.cli import main
from patina_rtos.compose import build_system
from patina_rtos.faults import FaultDecoder
from patina_rtos.script import load_system

CRASH = Path(__file__).resolve().with_name("crash")


@pytest.fixture(scope="module", params=["qemu-zynq", "qemu-mps2", "qemu-mps2-64k"])
def board(request):
    return load_board(request.param)


@pytest.fixture(scope="module")
def crashed(board, tmp_path_factory):
    system = load_system(CRASH, board.name)
    image, lines = build_system(system, tmp_path_factory.mktemp("crash")), []
    assert qemu.boot(image.elf, system.board, timeout=60, on_line=lines.append) == 6
    return image, lines


def decode(image, lines):
    decoder = FaultDecoder(image)
    return [shown for line in lines for shown in decoder.decode(line)]


@pytest.fixture(scope="module")
def reports(crashed):
    """For each fault, the calls in the test's own files and the decoder's remarks."""

    def summarise(line):
        if call := re.fullmatch(r"patina:   \w+: (.*) at .*crash/(\w+\.c):(\d+)", line):
            source = (CRASH / call[2]).read_text().splitlines()[int(call[3]) - 1]
            return [f"{call[1]}: {''.join(re.findall(r'/[*] (.*) [*]/', source))}"]
        return re.findall(r"^patina:   \w+: (cannot .*|at 0x.*)", line)

    texts = "\n".join(decode(*crashed)).split("patina: fault in ")[1:]
    return [[summary for line in text.splitlines() for summary in summarise(line)] for text in texts]


def test_inlined_calls_show_and_a_function_pointer_on_the_stack_does_not(reports):
    assert reports[0] == [
        "in inlined: store",
        "from leaf: inlined",
        "from with_decoy: leaf",
        "from crash: with_decoy",
        "from main: crash",
    ]


def test_through_the_c_library(reports):
    assert reports[1] == ["from crash: assert", "from main: crash"]


def test_call_through_a_null_pointer(reports):
    assert reports[2] == ["at 0x00000000, which is not code", "from crash: pointer", "from main: crash"]


def test_deep_stack_says_where_it_stops_and_goes_on_in_the_client(reports, board):
    first, *calls, remark, client = reports[5]
    assert first == "in descend: bottom"
    assert len(calls) >= numbers(f"{board.profile_folder}/profile.h")["REPORT_CODE_WORDS"] - 1 and set(
        calls
    ) == {"from descend: descend"}
    assert remark == "cannot follow further: the report holds no more of the stack"
    assert client == "from main: crash"


def test_overflow_names_the_recursion_and_the_client(reports, board):
    if board.chip.cpu.arch == "armv7m":
        assert reports[3][0] == "cannot follow further: the stack had no room for the registers"
        assert reports[3][1] == "perhaps from recurse: recurse"
    else:
        assert reports[3][1] == "from recurse: recurse"
    assert reports[3][-1] == "from main: crash"


def test_frame_pointer(reports):
    assert reports[4] == ["in variable_frame: variable", "from crash: variable_frame", "from main: crash"]


def test_repeated_faults_run_no_more_tools(crashed, monkeypatch):
    image, lines = crashed
    decoder = FaultDecoder(image)
    first = [decoder.decode(line) for line in lines]
    monkeypatch.delattr(subprocess, "run")
    assert [decoder.decode(line) for line in lines] == first


def test_other_lines_pass(crashed):
    image, lines = crashed
    quoted = [f"[app] {line}" for line in lines]
    odd = [
        "patina:   trace nobody at 0x00000010",
        "patina:   stack server +4=0x10",
        "patina:   trace server at",
    ]
    assert decode(image, quoted + odd) == quoted + odd


def test_overwritten_return_address(crashed):
    image, lines = crashed
    trace = next(line for line in lines if line.startswith("patina:   trace server"))
    assert decode(image, [trace, "patina: system ended with status 0"])[-2].endswith(
        "cannot follow further: the return address of with_decoy does not point at code"
    )


def test_lines_of_code_near_address_0_are_not_those_of_a_discarded_function(tmp_path, boot):
    unused = "volatile int v;\nvoid unused(void) {\n" + "v++;\n" * 500 + "}\n"
    (tmp_path / "app.c").write_text(unused + "int main(void) { __builtin_trap(); }\n")
    (tmp_path / "system.toml").write_text('[component.app]\nsources = ["app.c"]\n')
    _, lines = boot(tmp_path, "--board", "qemu-mps2-64k")
    assert any(re.search(r"app: in main at .*app\.c:504$", line) for line in lines)


#: Each calls the one before it.
MANGLED = {
    "_ZN5motor10Controller4stepEif": "motor::Controller::step(int, float)",
    "_ZN4core9panicking5panic17h0123456789abcdefE": "core::panicking::panic",
    "_RNvNtCs1234_6sensor6filter6update": "sensor::filter::update",
    "_Znot_mangled": "_Znot_mangled",
}


def test_names_of_cpp_and_rust_are_demangled(tmp_path, boot):
    source = "volatile int v;\nstatic inline void f0(void) { __builtin_trap(); }\n"
    for number, symbol in enumerate(MANGLED, 1):
        source += f'__attribute__((noipa)) void f{number}(void) __asm__("{symbol}");\n'
        source += (
            f"void f{number}(void) {{ volatile char b[400]; if (!(b[v] = v)) f{number - 1}(); v = b[0]; }}\n"
        )
    (tmp_path / "app.c").write_text(source + f"int main(void) {{ f{len(MANGLED)}(); return v; }}\n")
    (tmp_path / "system.toml").write_text('[component.app]\nsources = ["app.c"]\n')
    _, lines = boot(tmp_path)
    assert re.findall(r"app: from (.*) at ", "\n".join(lines)) == [*MANGLED.values(), "main"]

    assert main(["report", str(tmp_path), "--out", str(tmp_path / "out")]) == 0
    stack = json.loads((tmp_path / "out/report.json").read_bytes())["stacks"][0]
    assert "sensor::filter::update" in [step["function"] for step in stack["path"]]


def test_unreadable_part(tmp_path):
    (tmp_path / "app.elf").write_text("not a program")
    image = SimpleNamespace(parts={"app": tmp_path / "app.elf"})
    [line] = decode(image, ["patina:   trace app at 0x40000010 from 0x40000020"])
    assert "0x40000010; cannot read" in line
