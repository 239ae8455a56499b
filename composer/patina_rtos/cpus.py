"""The CPUs that the kernel has been ported to."""

from dataclasses import dataclass
from typing import Literal

from patina_rtos.abi import MPU, PAGE
from patina_rtos.regions import LEAST_UNIT

PredictorFlush = Literal["always", "applications", "never"]


@dataclass(frozen=True)
class Cpu:
    name: str
    arch: str  # the folder of its code, in the kernel and in lib/
    protection: Literal["mmu", "mpu"]  # likewise
    cpu_flags: tuple[str, ...]  # select the CPU and an application's ABI, for GCC and Clang alike
    code_flags: tuple[str, ...]  # for GCC alone, such as the instruction set
    rust_target: str
    page_sizes: range
    device_alignment: int
    first_irq: int  # the kernel's number for the controller's interrupt 0
    traced_symbols: tuple[str, ...]  # of the kernel, which kernel/trace/ goes in front of


_ALL = (
    Cpu(
        name="cortex-a9",
        arch="armv7a",
        protection="mmu",
        cpu_flags=("-mcpu=cortex-a9", "-mfpu=vfpv3", "-mfloat-abi=hard"),
        code_flags=("-marm",),
        rust_target="armv7a-none-eabihf",
        page_sizes=range(PAGE, PAGE + 1),
        device_alignment=PAGE,
        first_irq=0,
        traced_symbols=("vectors", "handler_take"),
    ),
    Cpu(
        name="cortex-m4",
        arch="armv7m",
        protection="mpu",
        cpu_flags=("-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard"),
        # An array of variable size is probed one step late, and the CPU saves registers below both steps.
        code_flags=(
            "-mthumb",
            "-Wa,-mimplicit-it=always",
            "--param=stack-clash-protection-probe-interval=11",
        ),
        rust_target="thumbv7em-none-eabihf",
        page_sizes=range(0x100, 0x1001),
        device_alignment=LEAST_UNIT,
        first_irq=MPU["FIRST_INTERRUPT"],
        traced_symbols=("system_call_entry", "interrupt_entry", "fault_entry", "handler_take"),
    ),
)
CPUS = {cpu.name: cpu for cpu in _ALL}
