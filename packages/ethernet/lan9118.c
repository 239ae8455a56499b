/* Microchip's LAN9118 and its relatives. Frames pass through FIFOs, a word at a time. */
#include "controller.h"
#include <string.h>

static struct {
    uint32_t received[8], to_send[8], receive_status, peeked, send_status, send_peeked, identity;
    uint32_t line, events, interrupt_enable, reserved, byte_test, levels, receiving, sending, hardware;
    uint32_t data_path, receive_fifo, send_fifo, power, pins_and_timers[7], mac_command, mac_data, flow,
        eeprom;
} volatile *lan;

enum { LINE_ON_AND_ACTIVE_HIGH = 0x111 };
enum { RECEIVED = 1 << 3, HAS_ROOM = 1 << 9 };
enum { SENDER_ON = 1 << 1, IGNORES_SEND_STATUS = 1 << 2 };
enum { SOFT_RESET = 1 << 0, SEND_FIFO_OF_5K = 5 << 16, MUST_BE_ONE = 1 << 20 };
enum { IS_READY = 1 << 0, BYTE_TEST = 0x87654321u };
enum { IS_DAMAGED = 1 << 15, CHECKSUM_BYTES = 4 };
enum { WHOLE_FRAME = 3 << 12, COMMAND_BYTES = 8, ROOM_UNIT = 64 };
#define IS_BUSY   (1u << 31)
#define MAC_READS (1u << 30)

/* The registers behind `mac_command`. */
enum { MAC_CONTROL = 1, MAC_ADDRESS_HIGH, MAC_ADDRESS_LOW, MAC_PHY_COMMAND = 6, MAC_PHY_DATA };
enum { MAC_RUNNING = 3 << 2, MAC_FULL_DUPLEX = 1 << 20, PHY_IS_BUSY = 1 << 0, PHY_WRITES = 1 << 1 };
enum { POLLS = 10000, MOST_FRAMES_IN_FIFO = 176 };

/* A register shows the effect of an access up to 180 ns later, and each of these reads takes 45. */
static void settle(void)
{
    for (int reads = 0; reads < 4; reads++)
        (void)lan->byte_test;
}

static void command_mac(uint32_t command)
{
    lan->mac_command = IS_BUSY | command;
    settle();
    for (int polls = 0; polls < POLLS && lan->mac_command & IS_BUSY; polls++) {
    }
}

static uint32_t read_mac(unsigned number)
{
    command_mac(MAC_READS | number);
    return lan->mac_data;
}

static void write_mac(unsigned number, uint32_t value)
{
    lan->mac_data = value;
    command_mac(number);
}

/* It may be asleep, in a reset, or loading its address from an EEPROM. */
static bool await_ready(void)
{
    for (int polls = 0; polls < 100; polls++) {
        settle();
        if (lan->power & IS_READY && !(lan->hardware & SOFT_RESET) && !(lan->eeprom & IS_BUSY))
            return true;
        patina_thread_sleep_until(patina_time_current() + PATINA_MS(1));
    }
    return false;
}

int controller_reset(const patina_device_t *device, uint8_t mac[6])
{
    lan = device->registers;
    if (lan->byte_test != BYTE_TEST || !await_ready())
        return -ENODEV;
    lan->hardware = SOFT_RESET;
    if (!await_ready())
        return -ENODEV;
    memcpy(mac, (uint32_t[]){read_mac(MAC_ADDRESS_LOW), read_mac(MAC_ADDRESS_HIGH)}, 6);
    return 0;
}

void controller_start(const uint8_t mac[6])
{
    uint32_t address[2] = {0};
    memcpy(address, mac, 6);
    write_mac(MAC_ADDRESS_LOW, address[0]);
    write_mac(MAC_ADDRESS_HIGH, address[1]);
    lan->hardware = MUST_BE_ONE | SEND_FIFO_OF_5K;
    lan->receiving = ETHERNET_PAD << 8;
    lan->levels = (COMMAND_BYTES + ETHERNET_PAD + ETHERNET_MAX_FRAME + ROOM_UNIT) / ROOM_UNIT << 24;
    lan->events = UINT32_MAX;
    lan->interrupt_enable = RECEIVED;
    lan->line = LINE_ON_AND_ACTIVE_HIGH;
    lan->sending = SENDER_ON | IGNORES_SEND_STATUS;
    write_mac(MAC_CONTROL, MAC_RUNNING);
}

void controller_acknowledge(void)
{
    lan->interrupt_enable = RECEIVED;
    lan->events = UINT32_MAX;
    settle();
}

static size_t words_for(size_t length) { return (ETHERNET_PAD + length + 3) / 4; }

size_t controller_receive(uint8_t *buffer)
{
    for (int tried = 0; tried < MOST_FRAMES_IN_FIFO && (lan->receive_fifo >> 16 & 0xFF); tried++) {
        uint32_t status = lan->receive_status, length = (status >> 16 & 0x3FFF) - CHECKSUM_BYTES;
        bool is_good = !(status & IS_DAMAGED) && length > 0 && length <= ETHERNET_MAX_FRAME;
        size_t kept = is_good ? words_for(length) : 0;
        uint32_t *words = __builtin_assume_aligned(buffer, 4);
        const volatile uint32_t *fifo = lan->received;
#pragma GCC unroll 4
        for (size_t i = 0; i < kept; i++)
            words[i] = *fifo;
        for (size_t i = kept; i < words_for(length + CHECKSUM_BYTES); i++)
            (void)*fifo;
        settle();
        if (is_good)
            return length;
    }
    return 0;
}

static bool has_room(size_t length)
{
    return (lan->send_fifo & 0xFFFF) >= COMMAND_BYTES + 4 * words_for(length);
}

bool controller_send(const uint8_t *buffer, size_t length)
{
    if (!has_room(length)) {
        lan->events = HAS_ROOM;
        lan->interrupt_enable = RECEIVED | HAS_ROOM;
        settle();
        if (!has_room(length)) /* It may have made room just before. */
            return false;
    }
    const uint32_t *words = __builtin_assume_aligned(buffer, 4);
    volatile uint32_t *fifo = lan->to_send;
    size_t count = words_for(length);
    *fifo = ETHERNET_PAD << 16 | WHOLE_FRAME | length;
    *fifo = length;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        *fifo = words[i];
    settle();
    return true;
}

/* It sends each frame as soon as that is whole. */
void controller_flush(void) {}

unsigned controller_speeds(enum speeds most) { return most == SPEED_10 ? SPEED_10 : SPEED_10 | SPEED_100; }

/* Its PHY clocks it, so only the duplex is left to set. */
void controller_set_link(enum speeds speed __attribute__((unused)), bool is_full_duplex)
{
    write_mac(MAC_CONTROL, MAC_RUNNING | (is_full_duplex ? MAC_FULL_DUPLEX : 0));
}

static bool command_phy(uint32_t command, unsigned phy, unsigned number)
{
    write_mac(MAC_PHY_COMMAND, phy << 11 | number << 6 | command | PHY_IS_BUSY);
    for (int polls = 0; polls < POLLS; polls++) {
        if (!(read_mac(MAC_PHY_COMMAND) & PHY_IS_BUSY))
            return true;
    }
    return false;
}

uint16_t controller_read_phy(unsigned phy, unsigned number)
{
    return command_phy(0, phy, number) ? (uint16_t)read_mac(MAC_PHY_DATA) : UINT16_MAX;
}

void controller_write_phy(unsigned phy, unsigned number, uint16_t value)
{
    write_mac(MAC_PHY_DATA, value);
    command_phy(PHY_WRITES, phy, number);
}
