"""Updates of a running system, on both CPUs."""

import pytest

from patina_rtos.faults import FaultDecoder
from patina_rtos.update.file import read_update
from patina_rtos.update.symbols import read_symbols

SEALED = [f"component.{name}.sealed=true" for name in ("store", "spare", "updater")]


@pytest.mark.parametrize("is_sealed", [False, pytest.param(True, marks=pytest.mark.thorough)])
@pytest.mark.parametrize("board", ["qemu-zynq", "compact"])
def test_updates_are_checked_tried_and_rolled_back(field, command, board, is_sealed):
    settings = SEALED * is_sealed
    system = field("plant", board, *settings)
    versions = [1, 2, 3, 4, (1 << 32) - 1, 6]
    parcels = [
        system.pack("store", v, f"component.store.defines.EDITION={n}") for n, v in enumerate(versions, 1)
    ]
    assert command("keygen", "stranger", cwd=system.project).returncode == 0
    parcels.append(system.pack("store", 7, key="stranger.key"))
    parcels.append(system.signed_again(parcels[0], system=bytes(32)))
    parcels.append(system.pack("spare", 8, 'component.spare.sources=["spare.cpp"]'))
    parcels.append(system.pack("job", 9, "component.job.defines.EDITION=1"))

    status, lines = system.boot(parcels)

    print(*lines, sep="\n")
    assert status == 0 and "[updater] passed" in lines and not any("FAILED" in line for line in lines)
    assert "[store] is held to its rights" in lines
    assert [line.removeprefix("patina: version ") for line in lines if "goes back" in line] == [
        "2 of store faulted on trial, so it goes back to 1",
        "3 of store was not confirmed in time, so it goes back to 1",
        "4 of store was not confirmed in time, so it goes back to 1",
        "4294967295 of store faulted on trial, so it goes back to 1",
        "6 of store faulted on trial, so it goes back to 1",
        "8 of spare was not confirmed in time, so it goes back to 0",
        "9 of job was not confirmed in time, so it goes back to 0",
    ]

    known = [system.project / f"store-{version}.patina" for version in versions[1:5]]
    assert [read_update(file).version for file in known] == versions[1:5]
    build = type("Build", (), {"parts": {part.stem: part for part in system.out.glob("parts/*.elf")}})
    decoder = FaultDecoder(build, read_symbols(known, system.elf))
    shown = "\n".join(each for line in lines for each in decoder.decode(line))
    assert "store: in patina_init at " in shown and "store: in store_crash at " in shown
    assert "to see its calls, give version 6 with --update" in shown


@pytest.mark.thorough
@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2"])
def test_a_slot_updates_itself_at_the_top_priority_and_another_is_a_driver_in_rust(field, board):
    system = field("kinds", board)
    parcels = [system.pack("ruler", n, f"component.ruler.defines.EDITION={n}") for n in (1, 2)]

    status, lines = system.boot([*parcels, system.pack("driver", 3)])

    assert status == 0 and "[updater] passed" in lines and not any("FAILED" in line for line in lines)
    assert "patina: version 2 of ruler was not confirmed in time, so it goes back to 1" in lines
