import pytest

from patina_rtos.board import built_in_boards


@pytest.fixture(scope="session")
def board_named(tmp_path_factory):
    """A board as --board takes it. "compact" has the 64 kB board's code, and room for any test."""
    compact = tmp_path_factory.mktemp("boards") / "compact.toml"
    compact.write_text(
        built_in_boards()["qemu-mps2"]
        .read_text()
        .replace("\npage_size", "\nemulated = true\ncompact = true\npage_size")
    )
    return lambda name: str(compact) if name == "compact" else name
