"""patina boards"""

from argparse import ArgumentParser, Namespace

from rich.console import Console
from rich.table import Table

from patina_rtos.board import built_in_boards, load_board
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.units import format_size


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(options: Namespace) -> int:
    table = Table("board", "description", "CPU", "RAM", "console", box=None, pad_edge=False)
    for board in map(load_board, built_in_boards()):
        ram = format_size(board.ram_size if board.chip.flash else board.ram_end)
        table.add_row(board.name, board.description, board.cpu, ram, board.console)
    Console(markup=False).print(table)
    print(
        f"\nTo change one, copy its file from {SOURCE_ROOT / 'boards'} and give the copy's path as the board."
    )
    return 0
