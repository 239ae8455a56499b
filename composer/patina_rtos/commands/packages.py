"""patina packages"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from patina_rtos.diagnostics import CompositionError, Diagnostic, quote, suggest
from patina_rtos.package.forms import FORMS
from patina_rtos.package.manifest import MANIFEST, Package, load_package, shipped_packages
from patina_rtos.package.settings import Right, Setting
from patina_rtos.tables import show


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", metavar="PACKAGE", nargs="*", help="only these, by name or by folder")


def run(options: Namespace) -> int:
    packages = [_find(name) for name in options.names or shipped_packages()]
    print("\n\n".join("\n".join(_describe(package)) for package in packages))
    return 0


def _find(name: str) -> Package:
    folder = shipped_packages().get(name, Path(name))
    if not os.path.isfile(folder / MANIFEST):
        message = f"{quote(name)} is neither a shipped package nor a folder with a {MANIFEST}"
        raise CompositionError(Diagnostic(None, message, suggest(name, shipped_packages())))
    return load_package(folder)


def _terms(setting: Setting) -> Iterator[str]:
    yield setting.type
    yield "required" if setting.default is None else f"default {show(setting.default)}"
    if setting.min is not None:
        yield f"at least {show(setting.min)}"
    if setting.max is not None:
        yield f"at most {show(setting.max)}"
    if setting.choices:
        yield f"one of {', '.join(map(show, setting.choices))}"
    if setting.form:
        yield FORMS[setting.form].description
    if isinstance(setting, Right) and setting.exclusive:
        yield "each for one client"


def _describe(package: Package) -> Iterator[str]:
    manifest = package.manifest
    yield f"{package.name} ({package.kind}): {manifest.description}"
    if manifest.component and manifest.component.provides:
        yield f"  provides {', '.join(Path(header).name for header in manifest.component.provides)}"
    if manifest.driver:
        yield f"  drives {' and '.join(map(show, manifest.driver))}"
    if pin := manifest.source:
        yield f"  is built from {pin} ({pin.licence}), which comes from {pin.registry}"
    for kind, settings in (("option", manifest.option), ("right", manifest.access)):
        for name, setting in settings.items():
            yield f"  {kind} {name}: {'; '.join(_terms(setting))}"
            if setting.description:
                yield f"      {setting.description}"
