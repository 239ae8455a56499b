"""keygen, pack and inspect, and what they and the script refuse."""

import shutil
import stat

import pytest
from cryptography.hazmat.primitives import serialization

from patina_rtos.diagnostics import CompositionError
from patina_rtos.script import load_system


@pytest.fixture(scope="module")
def plant(field):
    return field("plant", "qemu-zynq")


def test_keygen_writes_pem_files_and_overwrites_none(command, tmp_path):
    assert command("keygen", "my key", cwd=tmp_path).returncode == 0
    private, public = (tmp_path / f"my key.{kind}" for kind in ("key", "pub"))
    pem = private.read_bytes()
    assert stat.S_IMODE(private.stat().st_mode) == 0o600
    pair = serialization.load_pem_private_key(pem, None)
    assert pair.public_key() == serialization.load_pem_public_key(public.read_bytes())

    public.unlink()
    again = command("keygen", "my key", cwd=tmp_path)
    assert again.returncode == 2 and "my key.key" in again.stderr
    assert private.read_bytes() == pem and not public.exists()


def test_an_image_and_an_update_are_the_same_wherever_they_are_built(plant, command, tmp_path):
    update = plant.pack("store", 3)
    copy = shutil.copytree(plant.project, tmp_path / "else where" / plant.project.name)
    assert command("build", copy, "--out", tmp_path / "out").returncode == 0
    assert (tmp_path / "out/system.bin").read_bytes() == (plant.out / "system.bin").read_bytes()
    options = ["--against", tmp_path / "out/system.elf", "--key", "release.key", "--version", 3]
    assert command("pack", ".", "store", *options, "--out", "again.patina", cwd=copy).returncode == 0
    assert (copy / "again.patina").read_bytes() == update

    shown = command("inspect", "again.patina", "--against", plant.elf, cwd=copy)
    assert shown.returncode == 0 and all(word in shown.stdout for word in ("store", "3", "signer"))


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"store.c": ("calls++", "({ static volatile char big[5000]; big[calls]++; })")}, "slot.data is 4K"),
        (
            {"store.c": ("calls++", "clock_set(1)"), "system.toml": ("clock.clock_ticks", "clock")},
            "clock_set",
        ),
        ({"store.c": ("calls++", "patina_timer_create(&(patina_timer_t){0})")}, "timer"),
        ({"store.h": ("padding[5]", "padding[6]")}, "store_summary"),
        (
            {"clock.h": ("ticks(void)", "ticks(int)"), "store.c": ("clock_ticks()", "clock_ticks(1)")},
            "clock_ticks",
        ),
    ],
)
def test_pack_refuses_with_the_reason(plant, command, tmp_path, files, reason):
    copy = shutil.copytree(plant.project, tmp_path / "copy")
    for name, (old, new) in files.items():
        path = copy / name
        path.write_text(path.read_text().replace(old, new))
    options = [
        "--against",
        plant.elf,
        "--key",
        "release.key",
        "--version",
        77,
        "--set=component.store.defines.EDITION=1",
    ]

    done = command("pack", ".", "store", *options, cwd=copy)

    assert done.returncode == 2 and reason in done.stderr and not list(copy.glob("store-77*"))


def test_pack_warns_of_a_channel_or_a_seal_that_the_field_lacks(plant):
    done = plant.try_to_pack("store", 3, "channel.orders.message_size=8", "component.store.sealed=true")
    assert done.returncode == 0
    assert (
        'keeps channels = ["from orders, 4 bytes"]' in done.stderr and "keeps sealed = false" in done.stderr
    )


def test_pack_warns_of_code_that_cannot_confirm_itself(plant):
    done = plant.try_to_pack("job", 1, 'component.job.sources=["clock.c"]')
    assert done.returncode == 0 and "never calls patina_update_confirm" in done.stderr


def test_pack_overwrites_no_source(plant, command):
    options = ["--against", plant.elf, "--key", "release.key", "--version", 3, "--out", "store.c"]
    done = command("pack", ".", "store", *options, cwd=plant.project)
    assert done.returncode == 2 and "would overwrite" in done.stderr


@pytest.mark.parametrize(
    ("slot", "version", "key", "reason"),
    [
        ("clock", 1, "release.key", "slot"),
        ("store", 0, "release.key", "version"),
        ("store", 1 << 32, "release.key", "version"),
        ("store", 1, "release.pub", "release.pub"),
    ],
)
def test_pack_refuses_wrong_arguments(plant, slot, version, key, reason):
    done = plant.try_to_pack(slot, version, key=key)
    assert done.returncode == 2 and reason in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('update_keys = ["release.pub"]', "", "needs update_keys"),
        ("release.pub", "release.key", "release.key"),
        ('updates = ["store"]', 'updates = ["clock"]', "'clock' is no slot"),
        ("[component.rival]", "[component.slotmgr]", "reserved"),
        ('code = "24K"', 'code = "17M"', "16M"),
    ],
)
def test_a_script_is_refused(plant, old, new, reason):
    script = plant.project / "changed.toml"
    script.write_text((plant.project / "system.toml").read_text().replace(old, new))
    with pytest.raises(CompositionError, match=reason):
        load_system(script)
