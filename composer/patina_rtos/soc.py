"""What the composer must know about a chip, whichever board it is on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Soc:
    cpu: str
    arch: str  # the folder of its code, in the kernel and in the runtime
    protection: Literal["mmu", "mpu"]  # likewise
    cpu_flags: tuple[str, ...]  # select the CPU and an application's ABI, for GCC and Clang alike
    code_flags: tuple[str, ...]  # for GCC alone, such as the instruction set
    page_sizes: range
    device_alignment: int
    ram: tuple[range, ...]  # where a board can have RAM
    flash: range  # empty if code runs from RAM
    kernel_pages: Mapping[str, range]  # registers that no component may be given
    device_irqs: range
    kernel_irqs: tuple[int, ...]
    first_irq: int  # the kernel's number for the controller's interrupt 0
    uarts: tuple[int, ...]  # their addresses, in the order of QEMU's serial ports
    uart_fifo: int  # the bytes that a UART takes at once
    driven: Mapping[str, tuple[int, ...]]  # the addresses of the devices that each shipped driver knows
    compatible: Mapping[int, str]  # by a device's address
    cycles_per_tick: int  # of the timer
    cycles_per_instruction: int  # of the system's own code on silicon: docs/report.md gives the model
    qemu_machine: str
    traced_symbols: tuple[str, ...]  # of the kernel, which kernel/trace/ goes in front of


SOCS = {
    "zynq7000": Soc(
        cpu="cortex-a9",
        arch="armv7a",
        protection="mmu",
        cpu_flags=("-mcpu=cortex-a9", "-mfpu=vfpv3", "-mfloat-abi=hard"),
        code_flags=("-marm",),
        page_sizes=range(0x1000, 0x1001),
        device_alignment=0x1000,
        ram=(range(0x4000_0000),),
        flash=range(0),
        kernel_pages={
            "the system-level control registers": range(0xF800_0000, 0xF800_1000),
            "the interrupt controller, timer and cache controller": range(0xF8F0_0000, 0xF8F0_3000),
        },
        device_irqs=range(32, 96),
        kernel_irqs=(),
        first_irq=0,
        uarts=(0xE000_0000, 0xE000_1000),
        uart_fifo=64,
        driven={"uart": (0xE000_0000, 0xE000_1000), "gpio": (0xE000_A000,)},
        compatible={
            0xE000_0000: "cdns,uart-r1p8",
            0xE000_1000: "cdns,uart-r1p8",
            0xE000_A000: "xlnx,zynq-gpio-1.0",
        },
        cycles_per_tick=2,
        cycles_per_instruction=7,
        qemu_machine="xilinx-zynq-a9",
        traced_symbols=("vectors",),
    ),
    "mps2": Soc(
        cpu="cortex-m4",
        arch="armv7m",
        protection="mpu",
        cpu_flags=("-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard"),
        # An array of variable size is probed one step late, and the CPU saves registers below both steps.
        code_flags=(
            "-mthumb",
            "-Wa,-mimplicit-it=always",
            "--param=stack-clash-protection-probe-interval=11",
        ),
        page_sizes=range(0x100, 0x1001),
        device_alignment=32,
        ram=(range(0x2000_0000, 0x2040_0000), range(0x2100_0000, 0x2200_0000)),
        flash=range(0x40_0000),
        kernel_pages={
            "memory and its aliases": range(0x4000_0000),
            "the dual timer": range(0x4000_2000, 0x4000_3000),
            "the watchdog": range(0x4000_8000, 0x4000_9000),
            "the configuration controller": range(0x4002_F000, 0x4003_0000),
            "the bit-band alias of all devices": range(0x4200_0000, 0x4400_0000),
            "the CPU's own registers": range(0xE000_0000, 1 << 32),
        },
        device_irqs=range(32),
        kernel_irqs=(10,),
        first_irq=16,
        uarts=(0x4000_4000, 0x4000_5000),
        uart_fifo=1,
        driven={"leds": (0x4002_8000,)},
        compatible={
            0x4000_4000: "arm,cmsdk-uart",
            0x4000_5000: "arm,cmsdk-uart",
            0x4002_8000: "arm,mps2-fpgaio",
        },
        cycles_per_tick=1,
        cycles_per_instruction=4,
        qemu_machine="mps2-an386",
        traced_symbols=("system_call_entry", "interrupt_entry", "fault_entry"),
    ),
}
