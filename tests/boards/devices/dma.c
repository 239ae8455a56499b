/* A real bus master, the Ethernet controller in loopback, finds the memory at its bus address. The frame
 * straddles a page boundary on each side, so the pages must be contiguous too. */
#include "../../system/check.h"

enum { CONTROL = 0x00 / 4, CONFIGURATION = 0x04 / 4, RECEIVE_QUEUE = 0x18 / 4, TRANSMIT_QUEUE = 0x1C / 4 };
enum { LOOPBACK = 1 << 1, RECEIVES = 1 << 2, TRANSMITS = 1 << 3, START = 1 << 9, PROMISCUOUS = 1 << 4 };
enum { RECEIVE_USED = 1 << 0, RECEIVE_WRAP = 1 << 1, TRANSMIT_LAST = 1 << 15, TRANSMIT_WRAP = 1 << 30 };
enum { FRAME_BYTES = 100, SENT_AT = 4096 - 48, RECEIVED_AT = 15 * 4096 - 48 };

int main(void)
{
    patina_device_t ethernet;
    patina_dma_memory_t memory;
    OK(patina_device_open(&ethernet, "gem0"));
    OK(patina_device_dma_memory(&ethernet, &memory));
    EQUAL(memory.size, 64 * 1024);

    volatile uint8_t *bytes = memory.address;
    volatile uint32_t *descriptors = memory.address, *registers = ethernet.registers;
    for (unsigned i = 0; i < FRAME_BYTES; i++)
        bytes[SENT_AT + i] = (uint8_t)(2 + i);
    descriptors[0] = (memory.bus_address + RECEIVED_AT) | RECEIVE_WRAP;
    descriptors[2] = memory.bus_address + SENT_AT;
    descriptors[3] = FRAME_BYTES | TRANSMIT_LAST | TRANSMIT_WRAP;
    OK(patina_device_dma_sync(&ethernet));

    registers[RECEIVE_QUEUE] = memory.bus_address;
    registers[TRANSMIT_QUEUE] = memory.bus_address + 8;
    registers[CONFIGURATION] |= PROMISCUOUS;
    registers[CONTROL] = LOOPBACK | RECEIVES | TRANSMITS;
    registers[CONTROL] |= START;
    nap(PATINA_US(100));

    CHECK(descriptors[0] & RECEIVE_USED);
    for (unsigned i = 0; i < FRAME_BYTES; i++)
        EQUAL(bytes[RECEIVED_AT + i], 2 + i);
    return passed();
}
