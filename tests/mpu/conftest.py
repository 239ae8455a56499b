import pytest

from patina_rtos import qemu


@pytest.fixture
def boot():
    """Boots a built image. Gives its status and its lines."""

    def run(image):
        lines = []
        board = image.plan.layout.board
        status = qemu.boot(image.elf, board, timeout=120, on_line=lines.append)
        print("\n".join(lines))  # pytest shows it if the test fails
        return status, lines

    return run
