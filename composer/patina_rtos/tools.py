"""The programs that the composer runs."""

import shutil

from patina_rtos.diagnostics import CompositionError, Diagnostic

_DEBIAN_PACKAGES = {
    "arm-none-eabi-gcc": "gcc-arm-none-eabi",
    "arm-none-eabi-addr2line": "binutils-arm-none-eabi",
    "arm-linux-gnueabihf-gcc": "gcc-arm-linux-gnueabihf, with libc6-dev-armhf-cross",
    "bootgen": "xilinx-bootgen",
    "dpkg-source": "dpkg-dev",
    "dtc": "device-tree-compiler",
    "mkimage": "u-boot-tools",
}


def find_tool(name: str) -> str:
    """The program's path, or an error that says what to install."""
    if path := shutil.which(name):
        return path
    hint = f"install it (the Debian package is {_DEBIAN_PACKAGES.get(name, name)})"
    raise CompositionError(Diagnostic(None, f"{name} is not on the PATH", hint))
