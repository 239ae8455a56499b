"""patina keygen"""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from patina_rtos.diagnostics import CompositionError, Diagnostic, Where, raise_if_any
from patina_rtos.update.keys import new_key_pair

_OWNER_ONLY, _ANYONE = 0o600, 0o644


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="it writes NAME.key, which signs, and NAME.pub")


def run(options: Namespace) -> int:
    stem = options.name.removesuffix(".key").removesuffix(".pub")
    if not os.path.basename(stem):  # noqa: PTH119, since Path would drop a final slash
        raise CompositionError(Diagnostic(None, "a key needs a name, as in `patina keygen release`"))
    paths = [Path(f"{stem}{suffix}").absolute() for suffix in (".key", ".pub")]
    hint = "fielded systems may depend on it, so choose another name"
    raise_if_any(
        Diagnostic(Where(path), "it exists already", hint) for path in paths if os.path.lexists(path)
    )
    for path, pem, mode in zip(paths, new_key_pair(), (_OWNER_ONLY, _ANYONE), strict=True):
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(pem)
        print(Where(path))
    return 0
