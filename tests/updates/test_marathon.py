"""Updates in a row, of which a tenth crash on trial. EVIDENCE=full makes it a thousand."""

import re

import pytest

HEADER, SIGNATURE = 120, 64


@pytest.mark.parametrize("is_sealed", [False, True])
@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2"])
def test_nothing_leaks_no_message_is_lost_and_no_deadline_is_missed(field, full, board, is_sealed):
    if is_sealed != (board == "qemu-zynq") and not full:
        pytest.skip("only in the full run")
    count = 1000 if full else 30
    system = field("marathon", board, *["component.store.sealed=true"] * is_sealed)
    sound, crashing = (system.pack("store", 1, f"component.store.defines.CRASHES={n}") for n in (0, 1))
    updates = [system.signed_again(sound if v % 10 else crashing, version=v) for v in range(1, count + 1)]
    images = [each[HEADER:-SIGNATURE] for each in (sound, crashing)]

    status, lines = system.boot(images + [each[:HEADER] + each[-SIGNATURE:] for each in updates], 30 + count)

    said = [line for line in lines if line.startswith("[")]
    print(board, f"sealed={is_sealed} bytes={len(images[0])}", *said, sep="\n")
    assert status == 0 and not any("FAILED" in line for line in lines)
    figures = {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", " ".join(said))}
    assert sum("faulted on trial" in line for line in lines) == count // 10
    assert figures["updates"] == count and figures["runs"] == 1 + count + count // 10
    assert figures["hoard"] > 10
    assert figures["sent"] == figures["received"] > count
    assert figures["missed"] == 0 and figures["periods"] > count
