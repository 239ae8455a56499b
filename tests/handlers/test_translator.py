"""Native code does what its program does, on both CPUs, at the cost that was promised."""

import errno
import functools
import re
import subprocess

import pytest

from patina_rtos.compose.languages.bpf import Terms, check_program

from .assembly import (
    ADD,
    ALU,
    ALU64,
    DIV,
    DONE,
    EXIT,
    JGT,
    MOD,
    MOV,
    R0,
    R4,
    R5,
    REGISTERS,
    STATE,
    XOR,
    Register,
    jump,
    load,
    op,
    store,
)
from .rig import CPUS, FULL, ROOT, SEED, Done, Job, emulate, judge, trial

COUNTER = (
    op(MOV, R4, 1, ALU)
    + store(4, REGISTERS, 12, R4)
    + load(4, R4, STATE)
    + op(ADD, R4, 1, ALU)
    + store(4, STATE, 0, R4)
    + DONE
)


@functools.cache
def sample(seed):
    """Jobs, with the eBPF interpreter's result and memory, the Thumb interpreter's count, and the cost."""
    cases = []
    for line in trial("sample", 1000 if FULL else 400, seed=seed).splitlines():
        other, result, steps, cost, *blobs = line.split()
        code, before, after = map(bytes.fromhex, blobs)
        cases.append((Job(code, before, other != "0"), Done(int(result), after, int(steps)), int(cost)))
    return cases


@pytest.mark.parametrize("board", CPUS)
def test_the_emulator_agrees_with_both_interpreters(board, tmp_path):
    for seed in range(SEED, SEED + (20 if FULL else 1)):
        cases = sample(seed)
        for (job, expected, cost), done in zip(
            cases, emulate(board, [case[0] for case in cases], tmp_path), strict=True
        ):
            assert done == expected and done.instructions <= cost, f"seed {seed}, code {job.code.hex()}"


def test_counting_an_edge_takes_seven_instructions_and_stores_in_the_second():
    outcome = check_program(COUNTER, Terms(16, 4))
    assert outcome.cost == 7
    assert outcome.native[3] >> 3 == 0b01100  # str


def test_the_terms_are_met_exactly():
    size = len(check_program(COUNTER, Terms(16, 4)).native)
    assert judge(COUNTER, cost=7, room=size).error == 0
    assert judge(COUNTER, room=size - 1).error == errno.E2BIG
    verdict = judge(COUNTER, cost=6)
    assert (verdict.error, verdict.cost) == (errno.E2BIG, 7)


def test_a_load_from_a_device_stays_though_nothing_uses_it():
    assert judge(load(4, R4, REGISTERS) + DONE).cost == judge(load(4, R4, STATE) + DONE).cost + 1


def dividing(operation, kind, divisor, is_signed=False):
    size = 8 if kind == ALU64 else 4
    operands = load(size, R4, STATE) + load(size, R5, STATE, 8)
    return operands + op(operation, R4, divisor, kind, is_signed) + store(size, STATE, 0, R4) + DONE


@pytest.mark.parametrize("kind", [ALU, ALU64])
@pytest.mark.parametrize("is_signed", [False, True])
def test_division_is_right_at_its_edges(kind, is_signed):
    """7 and 1000 round their reciprocals in opposite ways."""
    divisors = [R5, R4, 0, 1, -1, 2, -2, 3, 7, -7, 1000, 2**30, 2**31 - 1, -(2**31), -(2**31) + 1]
    program = b"".join(
        load(8, R4, STATE)
        + load(8, R5, STATE, 8)
        + op(operation, R4, divisor, kind, is_signed)
        + store(8, STATE, 16 + 16 * index + 8 * (operation == MOD), R4)
        for index, divisor in enumerate(divisors)
        for operation in (DIV, MOD)
    )
    assert judge(program + DONE).error == 0


@pytest.mark.parametrize(
    ("kind", "divisor", "most"), [(ALU, 8, 1), (ALU, 7, 6), (ALU, R5, 21), (ALU64, 1000, 20)]
)
def test_division_is_cheap(kind, divisor, most):
    assert judge(dividing(DIV, kind, divisor)).cost - judge(dividing(XOR, kind, divisor)).cost < most


def test_newtons_method_comes_close_enough_for_every_divisor():
    trial("reciprocals", 1 if FULL else 1021)


def test_a_division_borrows_registers_when_all_are_live():
    numbers = [Register(number) for number in (0, 1, 3, 4, 5, 6, 7, 8, 9)]
    loads = b"".join(load(8, each, STATE, 8 * each) for each in numbers)
    divisions = b"".join(op(DIV, each, numbers[index - 1], offset=1) for index, each in enumerate(numbers))
    stores = b"".join(store(8, STATE, 8 * each, each) for each in numbers)
    assert judge(store(8, 10, -256, 0) + loads + divisions + stores + EXIT).error == 0


def test_a_branch_reaches_over_any_distance(tmp_path):
    def skipping(count, filler):
        return load(8, R0, STATE) + load(8, R5, STATE, 8) + jump(JGT, R0, 9, count) + filler * count + EXIT

    for count in (29, 30, 31, 32, 33, 63, 64, 65, 66):
        assert judge(skipping(count, op(ADD, R0, 1, ALU))).error == 0
    code = check_program(skipping(500, op(DIV, R0, R5, offset=1)), Terms(4, 16)).native
    for board in CPUS:
        (done,) = emulate(board, [Job(code, bytes(256) + bytes([77]) + bytes(511), False)], tmp_path)
        assert len(code) > 2**15 and done.result == 77 and done.instructions < 20


def test_the_library_takes_little_stack_and_calls_nothing_of_note(tmp_path):
    flags = [
        "--specs=picolibc.specs",
        "-mcpu=cortex-m4",
        "-mthumb",
        "-std=gnu2x",
        "-Os",
        "-fcallgraph-info=su",
    ]
    subprocess.run(["arm-none-eabi-gcc", *flags, "-c", *ROOT.glob("lib/bpf/*.c")], cwd=tmp_path, check=True)
    graph = "".join(file.read_text() for file in tmp_path.glob("*.ci"))
    frames = {name: int(size) for name, size in re.findall(r'title: "(.*?)".*?(\d+) bytes \(static\)', graph)}
    calls = set(re.findall(r'sourcename: "(.*?)" targetname: "(.*?)"', graph))

    @functools.cache
    def depth(name):
        return frames.get(name, 0) + max(
            (depth(callee) for caller, callee in calls if caller == name), default=0
        )

    print("stack:", depth("bpf_translate"))
    assert 0 < depth("bpf_translate") < 1500
    assert {callee for _, callee in calls} - set(frames) <= {"memcpy", "memset", "memcmp", "strlen"}
