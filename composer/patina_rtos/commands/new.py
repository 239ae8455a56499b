"""patina new"""

import json
import os
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from patina_rtos.board import DEFAULT_BOARD
from patina_rtos.compiler import PUBLIC_HEADERS, system_folders
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.script.schema import Script

_TEMPLATE = Path(__file__).parents[1] / "template"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="made if need be; no file is overwritten")
    parser.add_argument(
        "--editor", action="store_true", help="only renew .clangd and the schema, as after a clone or upgrade"
    )


def run(options: Namespace) -> int:
    folder: Path = options.folder
    files = {".clangd": _clangd(), "patina.schema.json": json.dumps(Script.model_json_schema(), indent=1)}
    if not options.editor:
        files |= {path.name: path.read_text(encoding="utf-8") for path in sorted(_TEMPLATE.iterdir())}
        files[".gitignore"] = "build/\n.cache/\n# It holds this machine's paths.\n.clangd\n"
        if os.path.lexists(folder / ".gitignore"):  # as in a repository that was just made
            del files[".gitignore"]
        if taken := [name for name in files if os.path.lexists(folder / name)]:
            message = f"already holds {', '.join(taken)}"
            raise CompositionError(Diagnostic(Where(folder), message, "choose another folder"))
        folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text.rstrip("\n") + "\n", encoding="utf-8")
    if not options.editor:
        print(f"Made {folder}. Boot it with: patina run {shlex.quote(str(folder))}")
    return 0


def _clangd() -> str:
    """A build gives each file's flags. These make Clang see them as GCC does, and serve until then."""
    flags = ["--target=arm-none-eabi", "-nostdlibinc", f"-I{PUBLIC_HEADERS}"]
    flags += [f"-idirafter{folder}" for folder in system_folders()]
    flags += ["-U__INT32_TYPE__", "-D__INT32_TYPE__=long int"]
    flags += ["-U__UINT32_TYPE__", "-D__UINT32_TYPE__=long unsigned int"]
    return (
        "CompileFlags:\n"
        f"  CompilationDatabase: build/{DEFAULT_BOARD}\n"
        '  Remove: ["--specs=*", "-fstack-clash-protection"]\n'
        "  Add:\n" + "".join(f"    - {json.dumps(flag, ensure_ascii=False)}\n" for flag in flags)
    )
