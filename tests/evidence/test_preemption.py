"""An interrupt at every instruction of each operation, with a rival that then works on the same object."""

import pytest

#: An instruction takes 2**shift ns. The alarm moves by a step, and the clock's rounding by a tick at most.
SHIFT_AND_STEP = {"qemu-zynq": (6, 50), "qemu-mps2": (7, 80), "compact": (7, 80)}
ALL = 1000


def races_of(windows):
    """For each race: the boundaries of its undisturbed path, and those that an interrupt hit."""
    path, hits = set(), set()
    for kind, number, addresses in windows:
        if kind == "hit":
            hits.add((number, *addresses))
        elif len(addresses) > 3:
            path = set(enumerate(addresses))
        else:
            yield path, hits
            path, hits = set(), set()


def sweep(build, system, scheduler, board, exhaustive):
    """The first `exhaustive` races must be hit at every boundary. The others are sampled."""
    shift, step = SHIFT_AND_STEP[board]
    guest = build(system, scheduler, board=board, STEP=step, EXHAUSTIVE_RACES=exhaustive)
    run = guest.boot(icount_shift=shift)
    run.check_status()

    races = list(zip(run.said("sweep"), races_of(run.windows), strict=True))
    for name, (path, hits) in races:
        print(f"{name}: {len(path & hits)} of {len(path)} boundaries")
    for name, (path, hits) in races[:exhaustive]:
        missed = [(number, guest.function_at(address)) for number, address in sorted(path - hits)]
        assert path and not missed, name
    run.check_masked_stretches()


@pytest.mark.parametrize("board", SHIFT_AND_STEP)
@pytest.mark.parametrize("scheduler", ["fixed-priority", "edf"])
def test_every_boundary_is_safe(build, full, scheduler, board):
    if scheduler == "edf" and not full:
        pytest.skip("only in the full run")
    sweep(build, "preemption", scheduler, board, ALL if full else 1)


@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2"])
def test_every_boundary_of_the_c_library_is_safe(build, full, board):
    sweep(build, "libc", "fixed-priority", board, ALL if full else 3)
