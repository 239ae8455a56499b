"""The device's parser and libsodium, on the host under sanitizers, with files that are damaged at random."""

import errno
import random
import struct
import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from patina_rtos.diagnostics import CompositionError
from patina_rtos.script import load_system
from patina_rtos.specialists import WRITER
from patina_rtos.update.file import Header, read_update, signed

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
KEYS = [Ed25519PrivateKey.from_private_bytes(bytes([number]) * 32) for number in range(3)]
TRUSTED = [key.public_key().public_bytes_raw() for key in KEYS[:2]]
SYSTEM, SLOT, PRESENT = bytes(range(32)), b"app".ljust(32, b"\0"), 5


@pytest.fixture(scope="module")
def check(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checking")
    command("keygen", "a", cwd=folder)
    script = '[system]\nupdate_keys = ["a.pub"]\n[component.app]\nslot = { code = "4K", data = "4K" }'
    (folder / "system.toml").write_text(script)
    system = load_system(folder / "system.toml")
    (sodium,) = system.libraries_of(system.components[WRITER])
    flags = ["-O1", "-w", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", *sodium.cflags]
    flags += ["-ffunction-sections", "-Wl,--gc-sections"]
    sources = [HERE / "checking.c", ROOT / "components" / WRITER / "check.c"]
    includes = [f"-I{each}" for each in (ROOT / "components", ROOT / "interfaces", *sodium.include)]
    subprocess.run(["gcc", *flags, *includes, *sources, *sodium.sources, "-o", folder / "check"], check=True)

    def run(files):
        given = (
            struct.pack("<I", len(TRUSTED)) + b"".join(TRUSTED) + SYSTEM + SLOT + struct.pack("<I", PRESENT)
        )
        given += b"".join(struct.pack("<I", len(file)) + file for file in files)
        done = subprocess.run(
            [folder / "check"],
            input=given,
            capture_output=True,
            timeout=1200,
            env={"ASAN_OPTIONS": "detect_leaks=0"},
        )
        assert done.returncode == 0, done.stderr.decode()
        return [-int(line) for line in done.stdout.split()]

    return run


def update(key=KEYS[0], image=b"twenty bytes of code", system=SYSTEM, slot="app", version=PRESENT + 1):
    return signed(
        Header(system, slot, version, len(image), True, key.public_key().public_bytes_raw()), image, key
    )


def damaged(chance, file):
    at, edge = (
        chance.randrange(len(file)),
        chance.choice([0, 1, 184, 1 << 31, (1 << 32) - 184, (1 << 32) - 1]),
    )
    field = chance.randrange(8, 24, 4)
    return chance.choice(
        [
            file[:at] + chance.randbytes(chance.randrange(9)) + file[at + chance.randrange(9) :],
            file[:field] + struct.pack("<I", edge) + file[field + 4 :],
            file[:at],
            file[:at] + chance.randbytes(len(file) - at),
        ]
    )


def test_each_refusal_has_its_own_error(check):
    cases = {
        update(): 0,
        update(key=KEYS[1]): 0,
        update(version=(1 << 32) - 1): 0,
        update(key=KEYS[2]): errno.EBADMSG,
        update(image=b""): errno.EBADMSG,
        update() + b"\0": errno.EBADMSG,
        update(system=bytes(32)): errno.ENOEXEC,
        update(slot="ap"): errno.ENOEXEC,
        update(slot="apps"): errno.ENOEXEC,
        update(version=PRESENT): errno.ESTALE,
        update(version=0): errno.ESTALE,
    }
    assert check(cases) == list(cases.values())


def test_any_damage_is_refused_by_the_device_and_by_the_host(check, full, tmp_path):
    good, chance = update(), random.Random(1)
    files = [good[:size] for size in range(len(good))]
    files += [
        good[:at] + bytes([good[at] ^ 1 << bit]) + good[at + 1 :] for at in range(len(good)) for bit in (0, 7)
    ]
    files += [file for _ in range(200_000 if full else 1000) if (file := damaged(chance, good)) != good]

    assert check(files) == [errno.EBADMSG] * len(files)
    for file in files[:5000]:
        (tmp_path / "damaged.patina").write_bytes(file)
        with pytest.raises(CompositionError):
            read_update(tmp_path / "damaged.patina")


def test_a_header_that_is_wrong_but_signed_is_refused(check):
    chance, body = random.Random(2), update()[:-64]
    bodies = [
        each
        for _ in range(500)
        if (each := damaged(chance, body))[:12] + each[16:20] != body[:12] + body[16:20]
    ]

    assert set(check([each + KEYS[0].sign(each) for each in bodies])) == {errno.EBADMSG}
