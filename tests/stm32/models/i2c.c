/* The I2C driver against a model of the controller as the reference manual has it. The bus goes on by a
 * random number of steps before each access, as if the driver were preempted there. */
#include "../../host/property.h"
#include <string.h>

#define I2C_REGISTERS_H
static uint32_t register_read(uintptr_t address);
static void register_write(uintptr_t address, uint32_t value);
#include "../../../packages/i2c/stm32.c" /* NOLINT(bugprone-suspicious-include) */

enum { DEVICE = 0x50, LONGEST = 9 };
enum phase { IDLE, AWAITS_ADDRESS, SENDS_ADDRESS, HOLDS_ADDRESS, SENDS, RECEIVES, WAS_REFUSED };

static struct {
    enum phase phase;
    uint32_t control, setup, events, clock, rise;
    uint8_t data, shifted;
    bool has_read_events, has_byte_to_send, is_shifting, is_shifter_full, earlier_ack;
} chip;

/* The wire has S for a start, P for a stop, and + or - for the answer to each byte. */
static struct {
    char wire[64];
    uint8_t taken[LONGEST];
    unsigned taken_count, given_count, takes_at_most, steps_left;
    bool loses_bus;
} bus;
static patina_time_t now;

static void show(char sign) { bus.wire[strlen(bus.wire)] = sign; }

static void answer(bool accepts, uint32_t event, enum phase next)
{
    show(accepts ? '+' : '-');
    chip.events |= accepts ? event : 1 << 10;
    chip.phase = accepts ? next : WAS_REFUSED;
}

static void take_in_byte(void)
{
    bool ack = chip.control & 1 << 10;
    show((chip.control & 1 << 11 ? chip.earlier_ack : ack) ? '+' : '-');
    chip.earlier_ack = ack;
    chip.is_shifter_full = chip.events & 1 << 6;
    *(chip.is_shifter_full ? &chip.shifted : &chip.data) = (uint8_t)(100 + bus.given_count++);
    chip.events |= chip.is_shifter_full ? 1 << 2 : 1 << 6;
    chip.is_shifting = !chip.is_shifter_full && !(chip.control & 1 << 9);
}

static void step(void)
{
    if (!(chip.control & 1) || chip.phase == HOLDS_ADDRESS || bus.steps_left == 0)
        return;
    bus.steps_left--;
    if (one_in(50))
        chip.events |= 1 << 8; /* the erratum's false bus error */
    if (chip.phase == SENDS_ADDRESS && bus.loses_bus) {
        chip.events |= 1 << 9;
        chip.phase = IDLE;
    } else if (chip.phase == SENDS_ADDRESS) {
        chip.earlier_ack = chip.control & 1 << 10;
        answer(chip.data >> 1 == DEVICE, 1 << 1, HOLDS_ADDRESS);
    } else if (chip.has_byte_to_send) {
        chip.has_byte_to_send = false;
        bus.taken[bus.taken_count++] = chip.data;
        answer(bus.taken_count <= bus.takes_at_most, 1 << 2, SENDS);
    } else if (chip.is_shifting) {
        take_in_byte();
    } else if (chip.control & 3 << 8) {
        bool stops = chip.control & 1 << 9;
        show(stops ? 'P' : 'S');
        chip.events = (chip.events & ~(chip.phase == SENDS ? 1u << 2 : 0)) | !stops;
        chip.phase = stops ? IDLE : AWAITS_ADDRESS;
        chip.control &= ~(3u << 8);
    }
}

static void let_time_pass(void)
{
    for (uint32_t steps = one_in(3) ? below(4) : 0; steps; steps--)
        step();
}

static uint8_t read_data(void)
{
    uint8_t byte = chip.data;
    CHECK(chip.events & 1 << 6 || !bus.steps_left);
    chip.events &= ~(chip.is_shifter_full ? 1u << 2 : 1u << 6);
    if (chip.is_shifter_full) {
        chip.data = chip.shifted;
        chip.is_shifting = chip.phase == RECEIVES && !(chip.control & 1 << 9);
    }
    chip.is_shifter_full = false;
    return byte;
}

static uint32_t register_read(uintptr_t address)
{
    let_time_pass();
    if (address == 0x18 && chip.phase == HOLDS_ADDRESS && chip.has_read_events) {
        chip.events &= ~2u;
        chip.is_shifting = chip.data & 1;
        chip.phase = chip.is_shifting ? RECEIVES : SENDS;
    }
    chip.has_read_events |= address == 0x14;
    return address == 0x00 ? chip.control : address == 0x14 ? chip.events : address == 0x10 ? read_data() : 0;
}

static void register_write(uintptr_t address, uint32_t value)
{
    let_time_pass();
    if (address == 0x00 && value & 1 << 15) {
        memset(&chip, 0, sizeof chip);
    } else if (address == 0x00) {
        CHECK(!(chip.control & 3 << 8)); /* not while a start or a stop is under way */
        chip.control = value;
    } else if (address == 0x04) {
        CHECK((value & 0x3F) == 42);
        chip.setup = value;
    } else if (address == 0x10) {
        CHECK(chip.has_read_events && !chip.has_byte_to_send &&
              (chip.phase == AWAITS_ADDRESS || chip.phase == SENDS));
        chip.data = (uint8_t)value;
        chip.events &= ~5u;
        chip.has_read_events = false;
        chip.has_byte_to_send = chip.phase == SENDS;
        chip.phase = chip.phase == SENDS ? SENDS : SENDS_ADDRESS;
    } else if (address == 0x14) {
        chip.events &= value | 0xFF;
    } else {
        CHECK((address == 0x1C || address == 0x20) && !(chip.control & 1));
        *(address == 0x1C ? &chip.clock : &chip.rise) = value;
    }
}

patina_time_t patina_time_current(void) { return now += 10000; }

static bool interrupts(void)
{
    uint32_t events = 0x07 | (chip.setup & 1 << 10 ? 1 << 6 : 0);
    return (chip.setup & 1 << 9 && chip.events & events) || (chip.setup & 1 << 8 && chip.events & 0x700);
}

bool i2c_await(patina_time_t deadline)
{
    if (patina_time_current() >= deadline)
        return false;
    for (int steps = 0; steps < 4 && !interrupts(); steps++)
        step();
    if (!interrupts()) {
        CHECK(bus.steps_left == 0); /* Nothing else may cost a time-out. */
        now = deadline;
    }
    return true;
}

static void add(char *wire, char sign, size_t count) { memset(wire + strlen(wire), sign, count); }

static void begin(unsigned takes_at_most, unsigned steps)
{
    memset(&bus, 0, sizeof bus);
    bus.takes_at_most = takes_at_most;
    bus.steps_left = steps;
}

static void try_transfer(size_t sent, size_t wanted)
{
    uint8_t out[LONGEST], in[LONGEST + 1] = {0};
    char expected[sizeof bus.wire] = "";
    begin(LONGEST, 100000);
    for (size_t i = 0; i < sent; i++)
        out[i] = (uint8_t)any32();
    if (sent || !wanted) {
        CHECK(bus_send(DEVICE, out, sent, !wanted) == 0);
        add(expected, 'S', 1), add(expected, '+', 1 + sent);
    }
    if (wanted) {
        CHECK(bus_receive(DEVICE, in, wanted) == 0);
        bool was_late = wanted == 1 && bus.given_count == 2;
        add(expected, 'S', 1), add(expected, '+', wanted), add(expected, '-', 1 + was_late);
    }
    add(expected, 'P', 1);
    CHECK(strcmp(bus.wire, expected) == 0 && memcmp(bus.taken, out, sent) == 0 && in[wanted] == 0);
    for (size_t i = 0; i < wanted; i++)
        CHECK(in[i] == 100 + i);
}

static void try_failure(void)
{
    uint8_t bytes[LONGEST] = {0};
    uint32_t kind = below(5);
    begin(1, kind == 0 ? below(4) : 100000);
    bus.loses_bus = kind == 1;
    if (kind <= 1)
        CHECK(bus_receive(DEVICE, bytes, 1 + below(LONGEST)) == (kind ? -EAGAIN : -ETIMEDOUT));
    else if (kind == 2)
        CHECK(bus_send(DEVICE, bytes, 3, one_in(2)) == -EIO && strcmp(bus.wire, "S++-P") == 0);
    else if (kind == 3)
        CHECK(bus_send(DEVICE + 1, bytes, 1, one_in(2)) == -ENXIO && strcmp(bus.wire, "S-P") == 0);
    else
        CHECK(bus_receive(DEVICE + 1, bytes, 2) == -ENXIO && strcmp(bus.wire, "S-P") == 0);
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    bus_start(NULL);
    bool is_fast = chip.clock & 1 << 15;
    uint32_t hz = 42000000 / (chip.clock & 0xFFF) / (is_fast ? 3 : 2);
    CHECK(hz <= OPTION_HZ && hz > OPTION_HZ * 0.87 && (is_fast || hz <= 88000) &&
          chip.rise == (is_fast ? 13 : 43));
    for (int round = 0; round < 20000; round++) {
        if (one_in(4))
            try_failure();
        try_transfer(below(LONGEST + 1), below(LONGEST + 1));
    }
    return 0;
}
