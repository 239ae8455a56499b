/* The Zynq's system watchdog and reset, against a model of their registers. QEMU has no such watchdog. */
#include "../../chips/zynq7000/resets/reset.c" /* NOLINT(bugprone-suspicious-include) */
#include "property.h"
#include <setjmp.h>

#define POWER_ON_BIT (1u << 22)

static struct {
    bool is_unlocked;
    uint32_t ratio, status, clock_source, mode, control;
    uint64_t clocks_left;
} chip;
static jmp_buf after_reset;

static void reset_chip(uint32_t reason)
{
    chip = (__typeof__(chip)){
        .ratio = chip.ratio, .status = chip.status | reason, .mode = 0x1C2, .control = 0x3FFC};
    chip.clock_source = below(2); /* A loader may choose a pin. */
    chip.clocks_left = 1;         /* and leave any count */
}

static uint32_t register_read(uintptr_t address)
{
    CHECK(address == 0xF80001C4 || address == 0xF8000258);
    return address == 0xF80001C4 ? chip.ratio : chip.status;
}

static void write_watchdog(uintptr_t address, uint32_t value)
{
    if (address == 0xF8005000) {
        CHECK(value >> 12 == 0xABC);
        chip.mode = value & 0xFFF;
        CHECK(!(chip.mode & 1) || chip.clocks_left > 1);
    } else if (address == 0xF8005004) {
        CHECK(value >> 14 == 0x248 && !(chip.mode & 1));
        chip.control = value & 0x3FFF;
    } else {
        CHECK(address == 0xF8005008 && value == 0x1999);
        chip.clocks_left = (uint64_t)((chip.control >> 2) + 1) * 4096 * (8u << 3 * (chip.control & 3));
    }
}

static void register_write(uintptr_t address, uint32_t value)
{
    if (address >= 0xF8005000) {
        write_watchdog(address, value);
    } else if (address == 0xF8000004 || address == 0xF8000008) {
        CHECK(value == (address == 0xF8000008 ? 0xDF0D : 0x767B));
        chip.is_unlocked = address == 0xF8000008;
    } else {
        CHECK(chip.is_unlocked && (address == 0xF8000200 || address == 0xF8000258 || address == 0xF8000304));
        if (address != 0xF8000200) {
            *(address == 0xF8000258 ? &chip.status : &chip.clock_source) = value;
        } else if (value & 1) {
            reset_chip(1u << 19);
            longjmp(after_reset, 1);
        }
    }
}

/* True if the watchdog resets the chip within this many of the timer's ticks. */
static bool bites_within(uint64_t ticks)
{
    uint64_t clocks = ticks / (chip.ratio ? 3 : 2);
    if (!(chip.mode & 1) || chip.clock_source)
        return false;
    if (clocks < chip.clocks_left) {
        chip.clocks_left -= clocks;
        return false;
    }
    CHECK((chip.mode & 6) == 2); /* a reset, and no interrupt */
    reset_chip(1u << 16);
    return true;
}

static void try_watchdog(uint64_t ticks)
{
    soc_watchdog_set(ticks);
    CHECK(!chip.is_unlocked);
    for (int meals = 0; meals < 3; meals++) {
        CHECK(!bites_within(ticks - 1));
        soc_watchdog_feed();
    }
    if (one_in(4)) {
        soc_watchdog_set(0);
        CHECK(!bites_within(UINT64_MAX) && !soc_take_watchdog_reset());
        return;
    }
    /* It is late by at most one unit. */
    CHECK(bites_within(ticks + (ticks / 500 > 3 << 15 ? ticks / 500 : 3 << 15)));
    CHECK(soc_take_watchdog_reset() && !soc_take_watchdog_reset());
    CHECK(!chip.is_unlocked && (chip.status & POWER_ON_BIT));
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    reset_chip(POWER_ON_BIT);
    CHECK(!soc_take_watchdog_reset());
    for (int round = 0; round < 20000; round++) {
        chip.ratio = below(2);
        try_watchdog(1 + (any64() >> (27 + below(30)))); /* up to 400 s at 333 MHz */
    }

    soc_watchdog_set(UINT64_MAX);
    CHECK(chip.control == 0x3FFF);
    chip.status |= 0xFF000000;
    if (!setjmp(after_reset))
        soc_reset();
    CHECK(chip.status >> 24 == 0xF0 && !soc_take_watchdog_reset());
    return 0;
}
