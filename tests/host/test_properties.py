"""The data structures, compiled for the host under AddressSanitizer and UBSan, against simple models."""

import functools
import random
import subprocess
import tomllib
import unicodedata
from pathlib import Path

import pytest

from patina_rtos.compose.kernel_plan import clock_rate

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
FLAGS = ["-std=gnu2x", "-O1", "-g", "-Wall", "-Wextra", "-Werror"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
SEEDS = [1, 2, 3]

BOARD_RATES = {tomllib.loads(board.read_text())["timer_hz"] for board in (ROOT / "boards").glob("*.toml")}
EXTREME_RATES = {32_768, 999_999_999}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")

    @functools.cache
    def program(name, profile):
        parts = (
            "tests/host/model",
            "lib",
            f"lib/profile/{profile}",
            "components",
            "interfaces",
            "interfaces/api",
        )
        includes = [f"-I{ROOT / part}" for part in parts]
        output, flags = folder / f"{name}-{profile}", [*FLAGS, *SANITIZERS]
        subprocess.run(["gcc", *flags, *includes, HERE / f"{name}.c", "-o", output], check=True)
        return output

    def run(name, *arguments, stdin=b"", profile="roomy"):
        command = [program(name, profile), *map(str, arguments)]
        # The leak checker needs ptrace, which containers often lack. The code under test has no heap.
        environment = {"ASAN_OPTIONS": "detect_leaks=0"}
        done = subprocess.run(command, input=stdin, capture_output=True, timeout=60, env=environment)
        assert done.returncode == 0, f"{name} {arguments}: {done.stderr.decode()}"
        return done.stdout

    return run


@pytest.mark.parametrize(
    "structure", ["ring", "queue", "heap", "tree", "timeouts", "handle", "backlog", "prompt"]
)
def test_structure_matches_its_model(run, structure):
    for seed in SEEDS:
        run(structure, seed)


@pytest.mark.parametrize("structure", ["handle", "backlog"])
def test_compact_structure_matches_its_model(run, structure):
    for seed in SEEDS:
        run(structure, seed, profile="compact")


def test_a_reset_record_is_believed_only_if_it_is_whole(run):
    run("reset_record", SEEDS[0], profile="compact")


def test_the_zynqs_watchdog_and_reset_match_a_model_of_their_registers(run):
    run("zynq_watchdog", SEEDS[0])


@pytest.mark.parametrize("hertz", sorted(BOARD_RATES | EXTREME_RATES))
def test_clock_is_exact_and_alarms_are_never_early(run, hertz):
    rate = clock_rate(hertz)
    run("clock", SEEDS[0], hertz, rate["nanoseconds"], rate["nanosecond_fraction"], rate["tick_fraction"])


def is_harmful(character):
    turns_text = unicodedata.bidirectional(character) in {
        "LRE",
        "RLE",
        "LRO",
        "RLO",
        "PDF",
        "LRI",
        "RLI",
        "FSI",
        "PDI",
    }
    return turns_text or (unicodedata.category(character) in {"Cc", "Zl", "Zp"} and character != "\t")


def model_of_sanitise(text):
    """Each harmful character, and each byte that is not part of a character, becomes a question mark."""
    characters = text.decode(errors="surrogateescape")
    return "".join("?" if is_harmful(each) else each for each in characters).encode(errors="replace")


def test_sanitise_matches_pythons_decoder(run):
    chance = random.Random(SEEDS[0])
    edges = b"\x00\t\n\r\x1b a\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe2\xed\xef\xf0\xf4\xf5\xff"
    texts = [bytes(chance.choices(edges, k=chance.randrange(12))) for _ in range(30_000)]
    texts += [chance.randbytes(chance.randrange(125)) for _ in range(1000)]
    starts = [*range(0, 0x10040, 32), 0x110000 - 32]
    texts += ["".join(map(chr, range(at, at + 32))).encode(errors="surrogatepass") for at in starts]

    cleaned = run("sanitise", stdin=b"".join(bytes([len(text)]) + text for text in texts))

    for text, clean in zip(texts, cleaned.split(b"\n")[:-1], strict=True):
        assert clean == model_of_sanitise(text), text
