"""The cycle model, against traces whose prices were worked out from its table, a line at a time."""

from patina_rtos.bench.cycles import Access, Executed, price_sample

KERNEL, OBJECTS, CODE, DATA, TIMER = 0x20_0000, 0x40_0000, 0x5000_0000, 0x5000_8000, 0xF8F0_0200


def words(address, count, is_device=False):
    return tuple(Access(address + 4 * index, 4, is_device) for index in range(count))


def check(cpu, lines):
    prices = price_sample([step for _, step in lines], cpu, KERNEL)
    assert [price.total() for price in prices] == [cycles for cycles, _ in lines]
    return sum(prices[1:], prices[0])


def test_cortex_a9_pays_for_no_refill_where_nothing_is_flushed():
    lines = [
        (1, Executed(CODE, "bl 50004000", jumps=True)),
        (1, Executed(CODE + 0x4000, "ldrb r0, [r1]", (Access(DATA, 1),))),
        (2, Executed(CODE + 0x4004, "push {r4, r5, lr}", words(DATA, 3))),
        (
            16,
            Executed(
                CODE + 0x4008, "vstmia r2!, {d0-d15}", tuple(Access(DATA + 8 * n, 8) for n in range(16))
            ),
        ),
        (1, Executed(CODE + 0x400C, "ldmne r0, {r1, r2, r3, r4}")),  # Its condition failed.
        (25, Executed(CODE + 0x4010, "str r0, [r3]", words(TIMER, 1, True))),
        (15, Executed(CODE + 0x4014, "dmb ish")),
        (1, Executed(CODE + 0x4018, "mrc 15, 0, r0, cr13, cr0, {3}")),
        (5, Executed(CODE + 0x401C, "vmsr fpscr, r0")),
    ]
    check("cortex-a9", lines)


def test_cortex_a9_on_a_crossing():
    loop = Executed(CODE + 4, "bne 50000000", jumps=True)
    lines = [
        (1 + 7, Executed(CODE, "svc 0x00000000")),
        (12 + 1 + 7 + 11, Executed(KERNEL + 8, "b 200020", enters=True, jumps=True)),
        (8 + 7, Executed(KERNEL + 0x20, "stmdb sp, {r0-lr}^", words(OBJECTS, 15))),
        (1, Executed(KERNEL + 0x24, "ldr r0, [r1]", words(OBJECTS + 0x9000, 1))),  # the same section
        (1 + 7, Executed(KERNEL + 0x28, "ldr r0, [pc, #8]", words(KERNEL + 0x38, 1))),  # code, read as data
        (1 + 7, Executed(KERNEL + 0x2C, "ldr r0, [r0]", words(KERNEL + 0x9000, 1))),  # another page
        (15, Executed(KERNEL + 0x30, "dsb sy")),
        (5, Executed(KERNEL + 0x34, "mcr 15, 0, r9, cr13, cr0, {1}")),
        (12 + 7, Executed(KERNEL + 0x38, "isb sy")),
        (5, Executed(KERNEL + 0x3C, "mcr 15, 0, r0, cr7, cr5, {6}")),
        (1 + 7 + 12, Executed(KERNEL + 0x40, "rfeia sp", words(OBJECTS, 2), leaves=True)),
        (1 + 7 + 11, loop),
        (1, loop),
        (1 + 14, Executed(CODE, "ldrd r0, [r2]", words(DATA - 4, 2))),  # across two pages
    ]
    causes = check("cortex-a9", lines)
    assert (causes["TLB refills"], causes["branches"], causes["exceptions"]) == (70, 22, 24)


def test_cortex_a9_loses_pages_but_no_branch_at_a_write_to_dacr():
    lines = [
        (1 + 7, Executed(KERNEL, "b 200010", jumps=True)),
        (5, Executed(KERNEL + 0x10, "mcr 15, 0, r4, cr3, cr0, {0}")),
        (1 + 7, Executed(KERNEL + 0x14, "b 200000", jumps=True)),
    ]
    check("cortex-a9", lines)


def test_cortex_m4():
    lines = [
        (1, Executed(0x100, "svc 0")),
        (12 + 9, Executed(0x200, "stmdb sp, {r4-r11}", words(DATA, 8), enters=True)),
        (2, Executed(0x204, "mrs r9, PSP")),
        (3, Executed(0x208, "ldrd r6, r7, [sp]", words(DATA, 2))),
        (1, Executed(0x20C, "bhi.n 300")),
        (5 + 3, Executed(0x20E, "ldmia.w r8, {r6, r7, fp, pc}", words(DATA, 4), jumps=True)),
        (2, Executed(0x400, "str.w r0, [lr]", words(0xE000_ED94, 1, True))),
        (3, Executed(0x404, "dsb sy")),
        (4, Executed(0x408, "isb sy")),
        (2 + 10, Executed(0x40C, "ldr.w pc, [pc, #8]", words(0x418, 1), leaves=True)),
        (1 + 3, Executed(0x102, "bx lr", jumps=True)),
    ]
    check("cortex-m4", lines)
