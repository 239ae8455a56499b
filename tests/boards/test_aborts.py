"""QEMU raises no asynchronous abort, so these tests do through its GDB stub what the CPU would."""

import re
from pathlib import Path

import pytest

from patina_rtos.board import load_board
from patina_rtos.compose import build_system
from patina_rtos.compose.linked import read_linked
from patina_rtos.script import load_system

HERE = Path(__file__).parent
R0, LR, PC, CPSR = 0, 14, 15, 25
FLAGS_AND_NO_FIQ, ABORT_MODE, NO_IRQ, NO_ABORT = 0xF80F0040, 0x17, 0x80, 0x100
MODE, USER_MODE = 0x1F, 0x10
ASYNCHRONOUS_EXTERNAL, SYNCHRONOUS_PARITY = 0x406, 0x409
R0_TO_SPSR, R0_TO_DFSR, VBAR_TO_R0 = 0xE16FF000, 0xEE050F10, 0xEE1C0F10
ENDED = "patina: system ended with status {}".format


def execute(machine, instruction, r0=0):
    """Runs it in place of the reset vector, which the kernel never uses. Gives what it leaves in r0."""
    spare, kept = machine.address("kernel", "vectors"), machine.register(R0)
    machine.store(spare, instruction)
    machine.set_register(R0, r0)
    machine.set_register(PC, spare)
    machine.step()
    result = machine.register(R0)
    machine.set_register(R0, kept)
    return result


def raise_abort(machine, code=ASYNCHRONOUS_EXTERNAL):
    """Like the CPU, it holds the abort back for as long as it is masked."""
    while (status := machine.register(CPSR)) & NO_ABORT:
        machine.step()
    pc = machine.register(PC)
    if status & MODE == USER_MODE:  # The stub cannot leave this mode, but a jump to nowhere does.
        machine.set_register(PC, 0)
        machine.step()
    machine.set_register(CPSR, status & FLAGS_AND_NO_FIQ | NO_ABORT | NO_IRQ | ABORT_MODE)
    machine.set_register(LR, pc + 8)
    execute(machine, R0_TO_SPSR, status)
    execute(machine, R0_TO_DFSR, code)
    machine.set_register(PC, execute(machine, VBAR_TO_R0) + 0x10)
    return pc


def faults(lines):
    return [
        found.groups() for line in lines if (found := re.match(r"patina: fault in (\w+): ([a-z ]+)", line))
    ]


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    scripts = {
        "server": "aborts/server.toml",
        "sweep": "aborts/sweep.toml",
        "driverless": "endings/exit.toml",
    }
    return {
        name: build_system(load_system(HERE / script), tmp_path_factory.mktemp(name))
        for name, script in scripts.items()
    }


def test_one_that_the_loader_left_pending_is_ignored(images, stopped):
    with stopped(images["driverless"], load_board()) as machine:
        kernel_main = machine.address("kernel", "kernel_main")
        while machine.register(CPSR) & NO_ABORT:
            assert machine.register(PC) != kernel_main, "start-up never let it in"
            machine.step()
        raise_abort(machine)
        assert machine.finish() == [ENDED(7)]


@pytest.mark.thorough
def test_wherever_one_lands_the_last_driver_alone_is_restarted(images, stopped):
    """The places are spread from the driver's wait, through the scheduler, to a call between two others."""
    image, rounds, places = images["sweep"], 64, set()
    code = {name: read_linked(part).segments[0] for name, part in image.parts.items()}
    with stopped(image, load_board()) as machine:
        written = machine.address("sleeper", "written")
        for round_ in range(rounds):
            machine.run_to(written)
            for _ in range(11 * round_):
                machine.step()
            pc = raise_abort(machine)
            places |= {name for name, part in code.items() if pc - part.address in range(part.size)}
        lines = machine.finish()
    assert places >= {"sleeper", "kernel", "sched"} and places & {"bystander", "echo"}
    assert [name for name, _ in faults(lines)] == ["sleeper"] * rounds
    assert {cause for _, cause in faults(lines)} == {"bus error near ", "bus error after it last ran"}
    assert lines[-1] == ENDED(0)


@pytest.mark.parametrize(
    ("part", "landmark", "said"),
    [("lamp", "written", ["reset", "run 1", "run 1"]), ("user", "returned", ["run 0", "reset", "run 1"])],
)
def test_a_server_runs_no_further_instruction(images, stopped, part, landmark, said):
    with stopped(images["server"], load_board()) as machine:
        machine.run_to(machine.address(part, landmark))
        raise_abort(machine)
        lines = machine.finish()
    assert faults(lines) == [("lamp", "bus error near ")]
    assert [line.removeprefix("[user] ") for line in lines if line.startswith("[user]")] == said


def test_an_abort_that_is_not_late_stays_with_its_cause(images, stopped):
    with stopped(images["server"], load_board()) as machine:
        machine.run_to(machine.address("user", "returned"))
        raise_abort(machine, SYNCHRONOUS_PARITY)
        assert faults(machine.finish()) == [("user", "bus error near ")]


def test_with_no_driver_to_blame_it_is_not_dropped(images, stopped):
    with stopped(images["driverless"], load_board()) as machine:
        machine.run_to(machine.address("app", "main"))
        machine.run_to(machine.address("kernel", "path_scheduler"))
        raise_abort(machine)
        assert faults(machine.finish()) == [("kernel", "bus error near ")]
