"""Restarts leak nothing.

Every table and the pool of frames is sized from the sum of the limits. So nothing has been lost if,
after the restarts, all components at once can take as much as they could after one.
"""


def test_restarts_leak_nothing(build, full):
    restarts = 10_000 if full else 150
    fresh = build("leaks", RESTARTS=1).boot()
    worn = build("leaks", RESTARTS=restarts).boot()
    fresh.check_status()
    worn.check_status()

    assert worn.faulted() == ["crasher"] * restarts
    assert not worn.said("child")
    at_boot, at_end = worn.said("crasher")
    borrowed, witness = worn.said("witness")
    print(f"{restarts} restarts, {borrowed}\ncrasher: {at_end}\nwitness: {witness}")
    assert at_end == at_boot
    assert witness == fresh.said("witness")[-1]
    # Faults came both before and after the objects were shared.
    assert restarts / 10 < worn.figures("witness")["borrowed"] < restarts * 9 / 10
    worn.check_masked_stretches()
