"""A program that copies a URL into a file as pip would: with its passwords, certificates and proxy.

No command of pip's does only that, so this borrows its session. It runs apart, since pip sets up logging.
"""

import importlib
import sys
import urllib.request
from pathlib import Path
from typing import Any


def _open(url: str) -> Any:
    try:
        command = importlib.import_module("pip._internal.commands").create_command("index")
        session = command._build_session(command.parse_args([])[0])
    except (ImportError, AttributeError, TypeError):  # pip promises none of those names.
        return urllib.request.urlopen(url)
    answer = session.get(
        url, headers={"Accept-Encoding": "identity", "Cache-Control": "no-store"}, stream=True
    )
    answer.raise_for_status()
    return answer.raw


if __name__ == "__main__":
    url, file, most = sys.argv[1:]
    try:
        Path(file).write_bytes(_open(url).read(int(most)))
    except Exception as error:
        sys.exit(f"ERROR: {Path(file).name} could not be read: {error}")
