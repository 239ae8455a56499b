"""The checker refuses what is unsafe, and needs each of its checks. EVIDENCE=full selects the full sizes."""

import errno
import random

import pytest

from .assembly import (
    ADD,
    ALU,
    AND,
    DIV,
    DONE,
    EXIT,
    FRAME,
    JA,
    JEQ,
    JGT,
    JMP32,
    JSET,
    JSGT,
    LSH,
    MOV,
    MUL,
    OR,
    OTHER,
    R0,
    R4,
    R5,
    R6,
    REGISTERS,
    STATE,
    SUB,
    atomic,
    jump,
    load,
    op,
    slot,
    store,
)
from .rig import FULL, SEED, attempt, judge, judging, trial

ANY = load(4, R4, STATE)
ZERO = op(MOV, R0, 0)
INDEXED = op(ADD, STATE, R4) + load(1, R0, STATE) + EXIT
COMPARE_EXCHANGE = 0xF1


def fan_out(targets):
    return ANY + b"".join(jump(JEQ, R4, 2 * case, targets) for case in range(targets)) + ZERO * targets + DONE


def bad(check, at, words, *pieces, **terms):
    return pytest.param(check, at, words, b"".join(pieces), terms, id=f"{check}-{words}")


BAD = [
    bad("SIZE", 0, "whole slots", DONE, b"\0"),
    bad("SIZE", 0, "one or more"),
    bad("LENGTH", 512, "too many instructions", ZERO * 511, DONE),
    bad("ENCODING", 1, "not an instruction", ANY, op(MOV, R4, R4, offset=24), DONE),
    bad("ENCODING", 1, "not an instruction", ANY, atomic(1, STATE, 0, R4), DONE),
    bad("REGISTER", 0, "no such register", op(MOV, 11, 0), DONE),
    bad("CALL", 1, "cannot call", ZERO, slot(0x85, immediate=1), DONE),
    bad("CONSTANT", 0, "second slot", slot(0x18), ZERO, DONE),
    bad("FRAME_POINTER", 0, "frame pointer", op(ADD, FRAME, 8), DONE),
    bad("BACKWARD", 2, "backward", ZERO, ZERO, jump(JEQ, R0, 0, -2), DONE),
    bad("BACKWARD", 1, "backward", ZERO, slot(JA | JMP32, immediate=-1), DONE),
    bad("JUMP_OUT", 1, "out of the program", ANY, jump(JGT, R4, 9, 2), DONE),
    bad("JUMP_OUT", 0, "out of the program", slot(JA | JMP32, immediate=2**31 - 1), DONE),
    bad("JUMP_INSIDE", 1, "middle", ANY, jump(JGT, R4, 9, 1), slot(0x18), slot(0), DONE),
    bad("END", 0, "past its end", ZERO),
    bad("OPEN_TARGETS", 21, "too many jumps", fan_out(21)),
    bad("UNWRITTEN", 0, "not have been written", EXIT),
    bad("UNWRITTEN", 3, "not have been written", ANY, jump(JGT, R4, 9, 1), ZERO, EXIT),
    bad("UNWRITTEN", 1, "not have been written", ANY, atomic(4, STATE, 0, R4, COMPARE_EXCHANGE), DONE),
    bad("MIXED", 3, "different kinds", ANY, jump(JGT, R4, 9, 1), op(MOV, STATE, 0), load(4, R0, STATE), EXIT),
    bad(
        "MIXED",
        3,
        "different kinds",
        ANY,
        jump(JGT, R4, 9, 1),
        op(MOV, STATE, FRAME),
        load(4, R0, STATE),
        EXIT,
    ),
    bad("ARITHMETIC", 0, "only be moved", op(MUL, STATE, 2), DONE),
    bad("ARITHMETIC", 0, "only be moved", op(MOV, R4, STATE, ALU), DONE),
    bad("ARITHMETIC", 0, "only be moved", op(OR, STATE, 8), DONE),
    bad("ARITHMETIC", 0, "only be moved", op(ADD, STATE, STATE), DONE),
    bad("ARITHMETIC", 1, "only be moved", ZERO, op(SUB, R0, STATE), DONE),
    bad("DIFFERENCE", 0, "no known distance", op(SUB, STATE, REGISTERS), DONE),
    bad("COMPARISON", 0, "reveal an address", jump(JGT, STATE, 4096, 0), DONE),
    bad("COMPARISON", 0, "reveal an address", jump(JGT, STATE, REGISTERS, 0), DONE),
    bad("COMPARISON", 0, "reveal an address", jump(JSET, STATE, STATE, 0), DONE),
    bad("COMPARISON", 0, "reveal an address", jump(JSGT, STATE, STATE, 0), DONE),
    bad("COMPARISON", 0, "reveal an address", jump(JEQ, STATE, 0, 0, JMP32), DONE),
    bad("COMPARISON", 2, "reveal an address", ANY, op(SUB, STATE, R4), jump(JEQ, STATE, 0, 0), DONE),
    bad(
        "COMPARISON",
        2,
        "reveal an address",
        ANY,
        op(MOV, R0, STATE),
        atomic(8, STATE, 0, R4, COMPARE_EXCHANGE),
        DONE,
    ),
    bad("RESULT", 1, "is a pointer", op(MOV, R0, STATE), EXIT),
    bad("NOT_POINTER", 0, "NULL", store(4, OTHER, 0, 1), DONE, other=0),
    bad("NOT_POINTER", 2, "a number", ANY, op(AND, R4, 4), store(4, R4, 0, 1), DONE),
    bad("BELOW", 0, "before the start", store(1, STATE, -1, 1), DONE),
    bad("BELOW", 0, "before the start", store(1, FRAME, -257, 1), DONE),
    bad("BELOW", 3, "before the start", load(1, R4, STATE), op(SUB, R4, 1), INDEXED),
    bad("BEYOND", 0, "past the end", store(4, REGISTERS, 64, 1), DONE),
    bad("BEYOND", 0, "past the end", store(4, OTHER, 32, 1), DONE),
    bad("BEYOND", 0, "past the end", store(1, FRAME, 0, 1), DONE),
    bad("BEYOND", 3, "past the end", ANY, op(AND, R4, 256), INDEXED),
    # The owner may change the state between the test and the second load.
    bad("BEYOND", 5, "past the end", ZERO, ANY, jump(JGT, R4, 9, 3), ANY, INDEXED),
    bad("BEYOND", 3, "past the end", store(4, STATE, 0, 1), ANY, INDEXED),
    # The bit that the test leaves out may be set.
    bad(
        "BEYOND",
        7,
        "past the end",
        ZERO,
        ANY,
        op(MOV, R5, R4),
        op(AND, R5, 255),
        jump(JGT, R5, 9, 3),
        op(AND, R4, 511),
        INDEXED,
    ),
    # A test of the lower half says nothing of the upper.
    bad("BEYOND", 4, "past the end", ZERO, load(8, R4, STATE), jump(JGT, R4, 9, 2, JMP32), INDEXED),
    # This is a remainder only if the factor is the divisor.
    bad(
        "BEYOND",
        6,
        "past the end",
        ANY,
        op(MOV, R5, R4, ALU),
        op(DIV, R5, 10, ALU),
        op(MUL, R5, 9, ALU),
        op(SUB, R4, R5, ALU),
        INDEXED,
    ),
    bad(
        "BEYOND",
        3,
        "past the end",
        ANY,
        jump(JGT, R4, 9, 1),
        op(MOV, REGISTERS, OTHER),
        store(4, REGISTERS, 32, 1),
        DONE,
    ),
    bad("ALIGNMENT", 0, "aligned", load(8, R0, STATE, 4), EXIT),
    bad("ALIGNMENT", 3, "aligned", ANY, op(AND, R4, 6), op(ADD, STATE, R4), load(4, R0, STATE), EXIT),
    bad("DEVICE_WIDTH", 0, "32 bits", store(8, REGISTERS, 0, 1), DONE),
    bad("DEVICE_ATOMIC", 1, "atomic", ANY, atomic(4, OTHER, 0, R4), DONE),
    bad("LEAK", 0, "stored whole", store(8, STATE, 0, FRAME), DONE),
    bad("LEAK", 0, "stored whole", store(4, REGISTERS, 0, STATE), DONE),
    bad("LEAK", 0, "stored whole", store(4, FRAME, -4, STATE), DONE),
    bad("LEAK", 0, "stored whole", atomic(8, STATE, 0, STATE), DONE),
    bad("STACK_READ", 0, "not hold a number", load(1, R0, FRAME, -1), EXIT),
    bad("STACK_READ", 1, "not hold a number", store(4, FRAME, -8, 1), load(8, R0, FRAME, -8), EXIT),
    bad("STACK_READ", 1, "not hold a number", store(8, FRAME, -8, STATE), load(4, R0, FRAME, -8), EXIT),
    bad("STACK_READ", 1, "not hold a number", ANY, atomic(4, FRAME, -4, R4), DONE),
    bad(
        "STACK_READ",
        2,
        "not hold a number",
        store(8, FRAME, -8, STATE),
        store(1, FRAME, -5, 1),
        load(8, R4, FRAME, -8),
        DONE,
    ),
    bad(
        "STACK_READ",
        3,
        "not hold a number",
        ANY,
        jump(JGT, R4, 9, 1),
        store(4, FRAME, -4, 1),
        load(4, R0, FRAME, -4),
        EXIT,
    ),
    # The ninth pointer on the stack is forgotten, and must not come back as a number.
    bad(
        "STACK_READ",
        9,
        "not hold a number",
        *(store(8, FRAME, -8 * n, STATE) for n in range(1, 10)),
        load(8, R0, FRAME, -72),
        EXIT,
    ),
    bad("COST", 1, "costs more", DONE, cost=1),
    bad("ROOM", 0, "larger than the room", DONE, room=3),
]

#: Only a program that is made for the purpose comes up against these.
LIMITS = {"LENGTH", "OPEN_TARGETS", "COST", "ROOM"}


@pytest.mark.parametrize(("check", "at", "words", "program", "terms"), BAD)
def test_a_bad_program_is_refused_and_does_harm_without_that_check(check, at, words, program, terms):
    verdict = judge(program, **terms)
    assert verdict.error == (errno.E2BIG if check in ("COST", "ROOM") else errno.ENOEXEC)
    assert verdict.refused_at == at and words in verdict.reason

    unchecked = attempt(*judging(**terms), check, stdin=program)
    assert unchecked.returncode != 0, unchecked.stdout
    assert any(sign in unchecked.stderr for sign in (b"broken: ", b"runtime error", b"AddressSanitizer"))


def test_every_check_has_a_bad_program():
    assert {case.values[0] for case in BAD} == set(trial("checks").split())


@pytest.mark.skipif(not FULL, reason="the rarest takes many programs")
def test_generated_programs_find_each_check_that_is_taken_out():
    checks = sorted(set(trial("checks").split()) - LIMITS)
    assert [check for check in checks if attempt("fuzz", 200_000, check).returncode == 0] == []


GOOD = {
    "the longest": ZERO * 510 + DONE,
    "the most open targets": fan_out(20),
    "the last byte of the state": load(1, R4, STATE) + INDEXED,
    "the deepest stack": store(8, FRAME, -256, 1) + load(8, R0, FRAME, -256) + EXIT,
    "a spilled pointer": store(8, FRAME, -8, STATE) + load(8, R6, FRAME, -8) + load(4, R0, R6) + EXIT,
    "a spilled index": load(1, R5, STATE) + store(4, FRAME, -4, R5) + load(4, R4, FRAME, -4) + INDEXED,
    "a compared copy": ZERO + ANY + op(MOV, R5, R4) + jump(JGT, R5, 63, 3) + op(LSH, R4, 2) + INDEXED,
}


@pytest.mark.parametrize("name", GOOD)
def test_a_program_at_a_limit_is_accepted(name):
    assert judge(GOOD[name]).error == 0


@pytest.mark.parametrize("other", [0, 4])
def test_the_other_device_may_be_tested_for_null(other):
    assert judge(jump(JEQ, OTHER, 0, 1) + store(4, OTHER, 0, 1) + DONE, other=other).error == 0


def test_random_bytes_are_refused():
    chance = random.Random(SEED)
    for size in (1, 8, 64, 4096, 8192):
        assert judge(chance.randbytes(size)).error == errno.ENOEXEC


def test_ranges_include_every_real_value():
    trial("ranges", 20_000_000 if FULL else 300_000)


def test_each_accepted_program_is_safe_and_its_native_code_agrees_within_its_cost():
    count = 1_000_000 if FULL else 20_000
    figures = {name: int(number) for name, number in map(str.split, trial("fuzz", count).splitlines())}
    print(figures)
    assert figures["generated_accepted"] > 0.4 * count and figures["mutated_accepted"] > 0.05 * count
    assert figures["runs_at_cost"] > figures["runs"] / 3, "the cost is no longer tight"


def test_a_constant_that_is_cut_short_is_refused():
    assert judge(DONE + slot(0x18))[:2] == (errno.ENOEXEC, 2)
