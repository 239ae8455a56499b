"""What the composer must know about a chip, whichever board it is on."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Soc:
    cpu: str
    cpu_flags: tuple[str, ...]  # select the CPU and an application's ABI, for GCC and Clang alike
    page_size: int
    ram: range  # where a board can have RAM
    kernel_pages: Mapping[str, range]  # registers that no component may be given
    device_irqs: range
    uarts: tuple[int, ...]  # their addresses, in the order of QEMU's serial ports
    gpio: int  # the address of its GPIO controller
    qemu_machine: str


SOCS = {
    "zynq7000": Soc(
        cpu="cortex-a9",
        cpu_flags=("-mcpu=cortex-a9", "-mfpu=vfpv3", "-mfloat-abi=hard"),
        page_size=0x1000,
        ram=range(0x4000_0000),
        kernel_pages={
            "the system-level control registers": range(0xF800_0000, 0xF800_1000),
            "the interrupt controller, timer and cache controller": range(0xF8F0_0000, 0xF8F0_3000),
        },
        device_irqs=range(32, 96),
        uarts=(0xE000_0000, 0xE000_1000),
        gpio=0xE000_A000,
        qemu_machine="xilinx-zynq-a9",
    ),
}
