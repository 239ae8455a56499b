"""`patina files`, `--flash`, `--forward`, and what scripts can say to the packages."""

import random
import socket

import pytest

from patina_rtos.diagnostics import CompositionError
from patina_rtos.forwarding import Forward
from patina_rtos.script import load_system

STORE = """
[component.flash]
package = "flash"
options = { offset = "1M", size = "256K" }

[component.files]
package = "files"
uses = ["flash"]

[component.app]
sources = ["app.c"]
uses = ["files"]
access.files = { quota = "64K" }
"""
NETWORK = """
[component.ethernet]
package = "ethernet"

[component.net]
package = "net"
uses = ["ethernet"]

[component.app]
sources = ["app.c"]
uses = ["net"]
"""


@pytest.fixture
def script(tmp_path):
    def write(text):
        (tmp_path / "app.c").write_text("int main(void) { return 0; }\n")
        (tmp_path / "system.toml").write_text(text)
        return tmp_path

    return write


@pytest.fixture
def files(script, command):
    folder = script(STORE)
    (folder / "in").write_bytes(random.Random(1).randbytes(30_000))
    return lambda *words: command("files", ".", "--flash", "image", *words, cwd=folder, merged=True)


def test_files_go_in_and_out_of_an_image(files, tmp_path):
    assert files("put", "in", "/app/new/er/a\nb").returncode == 0
    assert files("ls").stdout.split() == ["app/", "app/new/", "app/new/er/", "30000", "app/new/er/a\\nb"]
    assert files("get", "app/new/er/a\nb", "out").returncode == 0
    assert (tmp_path / "out").read_bytes() == (tmp_path / "in").read_bytes()
    assert "warning: no client has the folder 'ap'" in files("put", "in", "ap/x").stdout
    image = (tmp_path / "image").read_bytes()
    assert (
        len(image) == 16 << 20 and (image[: 1 << 20] + image[(1 << 20) + (256 << 10) :]).strip(b"\xff") == b""
    )


def test_a_refusal_leaves_the_image_as_it_is(files, tmp_path):
    assert files("put", "in", "app/one").returncode == 0
    image = tmp_path / "image"
    before = image.read_bytes()
    for words, cause in [
        (("put", "in", "app/two"), "has a quota of 64K"),
        (("put", "image", "app/two"), "larger than"),
        (("put", "in", "two"), "must be a folder"),
        (("put", "in", "app/one/below"), "Not a directory"),
        (("put", "in", "app/" + "x" * 256), "at most 255"),
        (("put", "in"), "put IN PATH"),
        (("get", "app/none", "out"), "app/none: No such file"),
        (("get", "app", "out"), "Is a directory"),
        (("get", "app/one", "image"), "the image itself"),
        (("ls", "--set", "component.flash.options.size=512K"), "another size"),
    ]:
        done = files(*words)
        assert done.returncode == 2 and cause in done.stdout, words
    assert image.read_bytes() == before and not (tmp_path / "out").exists()

    damaged = before[: 1 << 20] + bytes(8192) + before[(1 << 20) + 8192 :]
    for contents, cause in [(damaged, "is damaged"), (b"a letter", "no image of the flash")]:
        image.write_bytes(contents)
        assert cause in files("put", "in", "app/one").stdout and image.read_bytes() == contents


@pytest.mark.parametrize(
    ("text", "forward"),
    [("8080:80", (8080, 80, False)), (" 53/UDP", (53, 53, True)), ("127.0.0.1:1:2/tcp", (1, 2, False))],
)
def test_a_forward_has_several_spellings(text, forward):
    assert Forward.parse(text) == forward


def test_run_says_what_is_wrong_with_an_attachment(script, command, tmp_path):
    folder = script('[component.app]\nsources = ["app.c"]\n')
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for options, cause in [
            (["--forward", "0.0.0.0:80:80"], "is not two ports"),
            (["--forward", "70000:80"], "is not two ports"),
            (["--forward", f"{taken.getsockname()[1]}:80"], "cannot take TCP port"),
            (["--board", "qemu-mps2", "--flash", tmp_path / "image"], "has no NOR flash"),
        ]:
            done = command("run", folder, "--timeout", 60, *options)
            assert done.returncode == 2 and cause in done.stderr
    assert not (tmp_path / "image").exists()


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("net.options.address=192.0.2.7", 'must be "dhcp" or a host\'s address'),
        ("net.options.address=192.0.2.0/24", "a host's address"),
        ("net.options.gateway=router", "an IPv4 address"),
        ("ethernet.options.mac=01:00:00:00:00:01", "one station"),
        ('app.access.net.connect=["broker.test:1883"]', "an IPv4 address and a port"),
        ('app.access.net.connect=["*:65536"]', "an IPv4 address and a port"),
        ("app.access.net.sockets=0", "from 1 to 256"),
    ],
)
def test_a_wrong_address_is_refused_with_its_form(script, setting, cause):
    with pytest.raises(CompositionError, match=cause):
        load_system(script(NETWORK), overrides=[f"component.{setting}"])


@pytest.mark.parametrize("folder", ["..", "a/b", ""])
def test_a_folder_is_a_plain_name(script, folder):
    with pytest.raises(CompositionError, match="must be a name"):
        load_system(script(STORE), overrides=[f'component.app.access.files.folder="{folder}"'])


def test_rights_have_one_spelling_and_bring_their_room(script):
    given = [
        "component.net.options.address=DHCP",
        'component.app.access.net={connect = [" * : 080"], sockets = 10}',
    ]
    system = load_system(script(NETWORK), overrides=given)
    net = system.components["net"]
    assert (net.instance.options["address"], net.instance.access["app"]["connect"]) == ("dhcp", ("*:80",))
    assert net.limits.channels == 10 and system.components["ethernet"].devices == ("gem0",)


@pytest.mark.parametrize(
    "device",
    [
        "lan]\naddress = 0x4020_0000",
        "x]\naddress = 0x4003_0000\nirq = 13",
        "ethernet]\naddress = 0x4003_0000",
    ],
)
def test_a_script_can_still_describe_what_the_chip_s_file_has_gained(script, device):
    text = f'[component.app]\nsources = ["app.c"]\n[device.{device}\nsize = "4K"\n'
    assert 256 not in [each.size for each in load_system(script(text), "qemu-mps2").devices.values()]


def test_a_system_without_these_packages_fetches_nothing(script, command, monkeypatch, tmp_path):
    monkeypatch.setenv("PATINA_CACHE", str(tmp_path / "cache"))
    folder = script('[component.app]\nsources = ["app.c"]\nlibraries = ["posix"]\n')
    assert "needs no outside source" in command("fetch", folder).stdout
    assert not (tmp_path / "cache/sources").exists()
