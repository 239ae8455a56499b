"""C++ and Rust symbols as their authors wrote them."""

import re
import subprocess
from collections.abc import Iterable

from patina_rtos.tools import find_tool

#: C++ and Rust's legacy mangling, and Rust's v0.
_MANGLED = re.compile(r"_[ZR][\w$.]+")


def demangle(symbols: Iterable[str], *, parameters: bool = True) -> dict[str, str]:
    """Each symbol's readable name, which is the symbol itself if it is not mangled."""
    names = {symbol: symbol for symbol in symbols}
    if mangled := [symbol for symbol in names if _MANGLED.fullmatch(symbol)]:
        command = [find_tool("arm-none-eabi-c++filt"), "--no-verbose", *["--no-params"] * (not parameters)]
        done = subprocess.run(
            command, input="\n".join(mangled), capture_output=True, encoding="utf-8", errors="replace"
        )
        for symbol, name in zip(mangled, done.stdout.split("\n"), strict=False):
            names[symbol] = name if name and name.isprintable() else symbol
    return names
