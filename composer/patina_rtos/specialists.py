"""Parts of the system that are built and run like applications, and that only some systems have.

Each is a folder in components/ with a package.toml, and a specialist.toml that gives its role. Unlike a
manager it has no fixed number, so a system without it has no room for it in any table.
"""

from pathlib import Path
from typing import Literal, get_args

from patina_rtos.document import Document
from patina_rtos.paths import shipped
from patina_rtos.tables import Table, check_version, validate

FORMAT_VERSION = 1
_FILE = "specialist.toml"

Role = Literal["writer", "translator"]


class _Manifest(Table):
    version: int
    role: Role


def _role_of(folder: Path) -> Role:
    document = Document(folder / _FILE)
    check_version(document, "specialists' manifests", range(1, FORMAT_VERSION + 1))
    return validate(_Manifest, document, document.values).role


SPECIALISTS = shipped("components", _FILE)
_BY_ROLE = {_role_of(folder): name for name, folder in SPECIALISTS.items()}

#: The names of those that have these roles.
WRITER, TRANSLATOR = (_BY_ROLE[role] for role in get_args(Role))
