"""patina fetch"""

from argparse import ArgumentParser, Namespace

from patina_rtos.commands import check
from patina_rtos.script import load_system


def add_arguments(parser: ArgumentParser) -> None:
    check.add_script_arguments(parser)


def run(options: Namespace) -> int:
    system = load_system(options.script, options.board, options.set)  # which fetches what is missing
    instances = (build.instance for build in (*system.components.values(), *system.libraries.values()))
    lines = []
    for instance in filter(None, instances):
        if pin := instance.package.manifest.source:
            lines.append(f"{pin.name if instance.has_own_copy else pin} is in {instance.outside}")
    print("\n".join(dict.fromkeys(lines)) or f"{system.name} needs no outside source")
    return 0
