"""Gets source archives by each registry's own client, so that the machine's mirrors and proxies apply."""

import getpass
import os
import re
import shutil
import subprocess
import sys
import urllib.parse
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from patina_rtos import limits
from patina_rtos.units import format_size

_PATIENCE_S = 600
_DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


class FetchFailed(Exception):
    pass


def _run(client: str, command: Sequence[str], folder: Path) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE_S,
        )
    except subprocess.TimeoutExpired:
        raise FetchFailed(f"{client} gave no answer in {_PATIENCE_S} s") from None
    if done.returncode != 0:
        errors = re.findall(r"^(?:E|ERROR): (.*)", done.stderr, re.MULTILINE)
        raise FetchFailed(f"{client} says: {errors[0] if errors else done.stderr.strip()}")
    return done.stdout


def from_pypi(name: str, version: str, folder: Path) -> list[Path]:
    """pip only finds the archive: `pip download` would run the setup.py in it."""
    command = [
        sys.executable,
        "-m",
        "pip",
        "--disable-pip-version-check",
        "index",
        "versions",
        "-vv",
        "--pre",
    ]
    listing = _run("pip", [*command, "--ignore-requires-python", name], folder)
    links = re.findall(
        rf"Found link ([^\s#]+\.tar\.gz)(?:[#\s].*)?, version: {re.escape(version)}$", listing, re.MULTILINE
    )
    if not links:
        raise FetchFailed("the registry has no source archive of that version")
    # pip shows a password as stars, and finds the true one again in its settings.
    link = urllib.parse.urlsplit(links[0])
    url = link._replace(netloc=link.netloc.rpartition("@")[2]).geturl()
    archive, program = folder / PurePosixPath(link.path).name, Path(__file__).with_name("pip_download.py")
    _run("pip", [sys.executable, "-P", str(program), url, str(archive), str(limits.SOURCE_BYTES + 1)], folder)
    if archive.stat().st_size > limits.SOURCE_BYTES:
        raise FetchFailed(f"{archive.name} is larger than the limit of {format_size(limits.SOURCE_BYTES)}")
    return [archive]


def _debian_mirror(folder: Path) -> str:
    if mirror := os.environ.get("DEBIAN_MIRROR"):
        return mirror
    command = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian"]
    if mirrors := _run("apt-get", command, folder).split():
        return mirrors[0]
    raise FetchFailed("apt-get knows no Debian mirror: run `apt-get update`, or name one in $DEBIAN_MIRROR")


def from_debian(name: str, suite: str, folder: Path) -> list[Path]:
    """The upstream archives of a source package. apt gets lists of its own, and so needs no privilege."""
    if not shutil.which("apt-get"):
        raise FetchFailed("apt-get is not on the PATH")
    for needed in ("lists/partial", "archives/partial", "none"):
        (folder / "apt" / needed).mkdir(parents=True)
    source = f"deb-src [signed-by={_DEBIAN_KEYRING}] {_debian_mirror(folder)} {suite} main\n"
    (folder / "apt/sources.list").write_text(source, encoding="utf-8")
    places = {
        "Etc::SourceList": "sources.list",
        "Etc::SourceParts": "none",
        "State::Lists": "lists",
        "Cache": "",
    }
    options = "".join(f'Dir::{key} "{folder / "apt" / place}";\n' for key, place in places.items())
    options += f'APT::Sandbox::User "{getpass.getuser()}";\n#clear APT::Update;\n'
    (folder / "apt/options").write_text(options, encoding="utf-8")
    apt = ["apt-get", "-c", "apt/options", "-qq"]
    _run("apt-get", [*apt, "--error-on=any", "update"], folder)
    _run("apt-get", [*apt, "source", "--download-only", "--only-source", name], folder)
    return sorted(path for path in folder.glob("*.tar.*") if not re.search(r"\.debian\.|\.asc$", path.name))
