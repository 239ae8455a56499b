"""littlefs on the host. It is installed at its first use, so that a system without files needs none of it."""

import importlib
import subprocess
import sys
import tempfile
from pathlib import Path
from types import ModuleType

from patina_rtos.diagnostics import CompositionError, Diagnostic
from patina_rtos.files import exclusively
from patina_rtos.package.manifest import load_package, shipped_packages
from patina_rtos.paths import cache_dir


def _install(requirement: str, folder: Path) -> None:
    print(f"patina: fetching {requirement} for this computer", file=sys.stderr, flush=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        target = Path(scratch, "target")
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "install", "--only-binary=:all:"]
        done = subprocess.run(
            [*pip, "--no-deps", "--target", target, requirement], capture_output=True, text=True
        )
        if done.returncode != 0:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise CompositionError(Diagnostic(None, f"cannot install {requirement}: {cause}"))
        target.rename(folder)


def load() -> ModuleType:
    """From the release whose C the board runs."""
    pin = load_package(shipped_packages()["littlefs"]).manifest.source
    assert pin
    folder = cache_dir() / "python" / f"{pin.name}-{pin.version}-{sys.implementation.cache_tag}"
    with exclusively(folder.parent):
        if not folder.exists():
            _install(f"{pin.name}=={pin.version}", folder)
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    return importlib.import_module("littlefs")
