"""How much of a stack a build's fault reports hold. It depends on the board's profile."""

from pathlib import Path

from elftools.common.exceptions import DWARFError
from elftools.elf.elffile import ELFFile


def code_words(procmgr: Path) -> int:
    """The length of `words` in components/procmgr/report.h. A build folder is all that a monitor has."""
    with procmgr.open("rb") as file:
        units = ELFFile(file).get_dwarf_info(relocate_dwarf_sections=False).iter_CUs()
        types = (die for unit in units for die in unit.get_top_DIE().iter_children())
        frames = (die for die in types if die.get_full_path() == "report_frame")
        members = (member for frame in frames for member in frame.iter_children())
        for words in (member for member in members if member.get_full_path() == "words"):
            bounds = next(words.get_DIE_from_attribute("DW_AT_type").iter_children())
            return int(bounds.attributes["DW_AT_upper_bound"].value) + 1
    raise DWARFError(f"{procmgr.name} does not describe its reports")
