"""A system in the field, and updates for it."""

import dataclasses
import shutil
import struct
from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.board import load_board
from patina_rtos.elf import Elf
from patina_rtos.update.file import Header, signed
from patina_rtos.update.keys import read_private_key

HERE = Path(__file__).parent


class Field:
    def __init__(self, command, folder, name, board, settings):
        self.command, self.board = command, board
        self.project, self.out = folder / "a project", folder / "fielded"
        shutil.copytree(
            HERE / name, self.project, ignore=shutil.ignore_patterns("build", "release.pub", ".patina")
        )
        for header in (HERE / "parcels.h", HERE.parent / "system/check.h"):
            shutil.copy(header, self.project)
        assert command("keygen", "release", cwd=self.project).returncode == 0
        self.settings = [f"--set={setting}" for setting in settings]
        done = command("build", self.project, "--board", board, "--out", self.out, *self.settings)
        assert done.returncode == 0 and not done.stderr
        self.elf = self.out / "system.elf"

    def try_to_pack(self, slot, version, *settings, key="release.key"):
        options = ["--against", self.elf, "--key", key, "--version", version, "--board", self.board]
        options += [*self.settings, *(f"--set={setting}" for setting in settings)]
        return self.command("pack", ".", slot, *options, cwd=self.project)

    def pack(self, slot, version, *settings, key="release.key"):
        assert self.try_to_pack(slot, version, *settings, key=key).returncode == 0
        return (self.project / f"{slot}-{version}.patina").read_bytes()

    def signed_again(self, update, /, **changes):
        header = dataclasses.replace(Header.parse(update, self.project), **changes)
        image = update[len(bytes(header)) :][: header.image_bytes]
        return signed(header, image, read_private_key(self.project / "release.key", bytes))

    def boot(self, parcels, timeout=120):
        """parcels.h reads them. They take the place of the updater's `parcels` in a copy of the image."""
        contents = b"".join(struct.pack("<I", len(each)) + each + bytes(-len(each) % 4) for each in parcels)
        image, copy = self.elf.read_bytes(), self.out / "loaded.elf"
        at = image.index(b"room for parcels")
        room = dict(Elf(self.out / "parts/updater.elf").defined_globals())
        assert len(contents) <= room["parcels_end"] - room["parcels"]
        copy.write_bytes(image[:at] + contents + image[at + len(contents) :])
        lines = []
        return qemu.boot(copy, load_board(self.board), on_line=lines.append, timeout=timeout), lines


@pytest.fixture(scope="session")
def field(command, tmp_path_factory, board_named):
    def build(name, board, *settings):
        return Field(command, tmp_path_factory.mktemp(name), name, board_named(board), settings)

    return build
