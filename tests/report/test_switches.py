"""Against whichever compiler is on the PATH. `make test-newer` gives it another."""

import subprocess

import pytest

from patina_rtos.compose.callgraph import Memory, read_call_graph
from patina_rtos.report.registers import trace_registers

TARGETS = {
    "arm": ["-mcpu=cortex-a9", "-marm"],
    "thumb": ["-mcpu=cortex-m4", "-mthumb"],
}
STYLES = ["-O0", "-O1", "-O2", "-O3", "-Os", "-Og", "-O0 -fPIC", "-O2 -fPIC"]


def switch(name, cases, stores):
    """The size of the cases decides that of the table's entries."""
    arms = "".join(f"case {n}: {f'v = {n};' * stores} leaf({n}); break;\n" for n in range(cases))
    return f"void {name}(int n) {{ for (int i = 0; i < v; i++) switch (n + i) {{ {arms} }} }}\n"


SWITCHES = {"small": (6, 1), "large": (8, 90), "many": (70, 1)}
SOURCE = """
volatile int v;
int (*volatile pointer)(int);
__attribute__((noipa)) int leaf(int n) { return v = n; }
__attribute__((noipa)) int other(int n) { return v = -n; }

int backwards(void)
{
    for (;;) {
    one: v = 1;
    two: v = 2;
    three: leaf(3);
        switch (v) {
        case 0: goto one; case 1: goto two; case 2: goto three; case 3: return 1;
        case 4: v = 9; case 5: leaf(1); break; case 7: other(1); break; default: __builtin_unreachable();
        }
    }
}

static int (*const each[])(int) = {leaf, other, leaf};
int tail_call(int n) { return pointer(n); }
int table_call(unsigned n) { return n > 2 ? 0 : each[n](n); }
int in_a_case(int n)
{
    switch (n) {
    case 0: return leaf(1); case 1: return other(4) + 1; case 2: return pointer(n);
    case 3: return leaf(7) * 3; case 4: return v; case 5: return -v; default: return 0;
    }
}
void computed_goto(void **labels, unsigned n)
{
    v = (int)&&one; v = (int)&&two; goto *labels[n]; one: v = 1; two: v = 2;
}

__attribute__((naked)) void table_in_assembly(void)
{
    __asm__(".p2align 2\\n cmp r0, #1\\n bhi 2f\\n adr r1, 1f\\n ldr pc, [r1, r0, lsl #2]\\n"
            ".p2align 2\\n 1: .word leaf, other\\n 2: bx lr");
}
__attribute__((naked)) void loaded_with_others(void) { __asm__("ldm r0, {r4, pc}"); }
""" + "".join(switch(name, *shape) for name, shape in SWITCHES.items())
INDIRECT = (
    "tail_call",
    "table_call",
    "in_a_case",
    "computed_goto",
    "table_in_assembly",
    "loaded_with_others",
)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("target", TARGETS)
def test_only_a_jump_that_can_leave_its_function_is_an_indirect_call(tmp_path, target, style):
    elf, flags = tmp_path / "switches.elf", [*TARGETS[target], *style.split(), "-g", "-nostdlib", "-eleaf"]
    subprocess.run(["arm-none-eabi-gcc", *flags, "-xc", "-", "-o", elf], input=SOURCE.encode(), check=True)
    functions = {function.name: function for function in read_call_graph(elf).values()}
    indirect = {name: sum(call.target is None for call in f.calls) for name, f in functions.items()}
    assert {name: count for name, count in indirect.items() if count} == dict.fromkeys(INDIRECT, 1)
    for name in (*SWITCHES, "backwards"):
        assert any(step.is_jump and step.target is None for step in functions[name].code), "has no table"
        reached = trace_registers(functions[name].code, Memory(elf))
        assert all(call.site in reached for call in functions[name].calls)
