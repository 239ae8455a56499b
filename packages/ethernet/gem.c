/* Cadence's gigabit controller, as in the Zynq-7000 (UG585, chapter 16). It is a bus master, and sees only
 * this driver's own memory. Each frame has one descriptor. */
#include "controller.h"
#include <string.h>

static struct {
    uint32_t control, configuration, status, reserved, dma, send_status, receive_queue, send_queue;
    uint32_t receive_status, events, interrupt_enable, interrupt_disable, interrupt_mask, phy;
    uint32_t more_reserved[18], hash[2], address[2];
} volatile *gem;

enum { RECEIVES = 1 << 2, SENDS = 1 << 3, MANAGES_PHY = 1 << 4, START_SENDING = 1 << 9 };
enum { RUNNING = RECEIVES | SENDS | MANAGES_PHY };
enum { AT_100 = 1 << 0, FULL_DUPLEX = 1 << 1, AT_1000 = 1 << 10 };
/* The PHY's clock is a 96th of the bus's, which is below its 2.5 MHz on every speed grade. */
enum { CONFIGURATION = ETHERNET_PAD << 14 | 1 << 17 /* no checksum in the buffer */ | 5 << 18 };
enum { PHY_IDLE = 1 << 2, IS_SENDING = 1 << 3 };
enum { RECEIVED = 1 << 1, NO_BUFFER = 1 << 2, NOTHING_TO_SEND = 1 << 3, SEND_FAILED = 7 << 4, SENT = 1 << 7 };
enum { PHY_WRITE = 0x5002 << 16, PHY_READ = 0x6002 << 16, PHY_POLLS = 100000 };

struct descriptor {
    uint32_t address, status;
};

/* For receiving, in `address` and in `status`. */
enum { IS_FILLED = 1 << 0, RECEIVE_WRAPS = 1 << 1 };
enum { LENGTH_BITS = 0x1FFF, WHOLE_FRAME = 3 << 14 };
/* For sending, in `status`. */
enum { ENDS_FRAME = 1 << 15, SEND_WRAPS = 1 << 30 };
#define IS_SENT (1u << 31)

enum { RECEIVE_SLOTS = 24, SEND_SLOTS = 16, BUFFER_BYTES = 1536 };
enum { DMA = BUFFER_BYTES / 64 << 16 | 7 << 8 /* all of its packet memory */ | 16 /* words in a burst */ };

static struct {
    uint8_t received[RECEIVE_SLOTS][BUFFER_BYTES], to_send[SEND_SLOTS][BUFFER_BYTES];
    volatile struct descriptor receive_ring[RECEIVE_SLOTS], send_ring[SEND_SLOTS];
} * memory;

static patina_device_t device;
static uint32_t memory_on_bus;
static unsigned next_received, next_to_send;
static bool has_run_dry;

static uint32_t on_bus(const volatile void *place)
{
    return memory_on_bus + ((uintptr_t)place - (uintptr_t)memory);
}

static void offer_buffer(unsigned slot)
{
    memory->receive_ring[slot].address =
        on_bus(memory->received[slot]) | (slot == RECEIVE_SLOTS - 1 ? RECEIVE_WRAPS : 0);
}

static uint32_t wrap_of(unsigned slot) { return slot == SEND_SLOTS - 1 ? SEND_WRAPS : 0; }

/* With the sender off. */
static void empty_send_ring(void)
{
    for (unsigned slot = 0; slot < SEND_SLOTS; slot++) {
        memory->send_ring[slot].address = on_bus(&memory->to_send[slot][ETHERNET_PAD]);
        memory->send_ring[slot].status = IS_SENT | wrap_of(slot);
    }
    next_to_send = 0;
    patina_device_dma_sync(&device);
    gem->send_queue = on_bus(memory->send_ring);
    gem->send_status = UINT32_MAX;
}

int controller_reset(const patina_device_t *opened, uint8_t mac[6])
{
    patina_dma_memory_t dma;
    device = *opened;
    int error = patina_device_dma_memory(&device, &dma);
    if (error || dma.size < sizeof *memory)
        return error ? error : -ENOMEM;
    memory = dma.address;
    memory_on_bus = dma.bus_address;
    gem = device.registers;
    gem->interrupt_disable = UINT32_MAX;
    gem->control = 0;
    gem->configuration = CONFIGURATION;
    gem->control = MANAGES_PHY;
    memcpy(mac, (uint32_t[]){gem->address[0], gem->address[1]}, 6);
    return 0;
}

void controller_start(const uint8_t mac[6])
{
    uint32_t address[2] = {0};
    memcpy(address, mac, 6);
    gem->address[0] = address[0];
    gem->address[1] = address[1]; /* This one turns the filter on. */
    gem->hash[0] = gem->hash[1] = 0;
    gem->dma = DMA;
    for (unsigned slot = 0; slot < RECEIVE_SLOTS; slot++)
        offer_buffer(slot);
    empty_send_ring();
    gem->receive_queue = on_bus(memory->receive_ring);
    gem->receive_status = UINT32_MAX;
    gem->interrupt_enable = RECEIVED | NO_BUFFER | SEND_FAILED;
    gem->control = RUNNING;
}

void controller_acknowledge(void)
{
    uint32_t events = gem->events;
    gem->events = events;
    has_run_dry |= events & NO_BUFFER;
    if (events & SEND_FAILED) { /* It has stopped, and would begin again at the ring's start. */
        gem->control = RUNNING & ~SENDS;
        empty_send_ring();
        gem->control = RUNNING;
    }
    if (events & (SENT | NOTHING_TO_SEND)) {
        gem->interrupt_disable = SENT | NOTHING_TO_SEND;
        if (!(memory->send_ring[(next_to_send + SEND_SLOTS - 1) % SEND_SLOTS].status & IS_SENT))
            controller_flush();
    }
    (void)gem->interrupt_mask;
}

size_t controller_receive(uint8_t *buffer)
{
    for (unsigned tried = 0; tried < RECEIVE_SLOTS; tried++) {
        unsigned slot = next_received;
        if (!(memory->receive_ring[slot].address & IS_FILLED))
            break;
        __sync_synchronize();
        uint32_t status = memory->receive_ring[slot].status, length = status & LENGTH_BITS;
        bool is_good = (status & WHOLE_FRAME) == WHOLE_FRAME && length > 0 && length <= ETHERNET_MAX_FRAME;
        if (is_good)
            memcpy(buffer, memory->received[slot], ETHERNET_PAD + length);
        __sync_synchronize();
        offer_buffer(slot);
        next_received = (slot + 1) % RECEIVE_SLOTS;
        if (is_good)
            return length;
    }
    if (has_run_dry) { /* The receiver can lock up once it has lacked buffers (AMD's answer record 52028). */
        has_run_dry = false;
        patina_device_dma_sync(&device);
        gem->control = RUNNING & ~RECEIVES;
        gem->control = RUNNING;
    }
    return 0;
}

/* One descriptor always stays marked as sent, and the controller stops there. */
static bool has_room(void) { return memory->send_ring[(next_to_send + 1) % SEND_SLOTS].status & IS_SENT; }

bool controller_send(const uint8_t *buffer, size_t length)
{
    if (!has_room()) {
        gem->interrupt_enable = SENT;
        if (!has_room()) /* It may have finished just before. */
            return false;
    }
    unsigned slot = next_to_send;
    memcpy(memory->to_send[slot], buffer, ETHERNET_PAD + length);
    __sync_synchronize();
    memory->send_ring[slot].status = length | ENDS_FRAME | wrap_of(slot);
    next_to_send = (slot + 1) % SEND_SLOTS;
    return true;
}

/* A sender that is just stopping ignores the start, so one that is busy has to tell when it has stopped. */
void controller_flush(void)
{
    patina_device_dma_sync(&device);
    if (gem->send_status & IS_SENDING)
        gem->interrupt_enable = NOTHING_TO_SEND;
    gem->control = RUNNING | START_SENDING;
}

/* Each speed needs another clock, whose register belongs to the kernel. */
unsigned controller_speeds(enum speeds most) { return most; }

void controller_set_link(enum speeds speed, bool is_full_duplex)
{
    gem->configuration = CONFIGURATION |
                         (speed == SPEED_1000  ? AT_1000
                          : speed == SPEED_100 ? AT_100
                                               : 0) |
                         (is_full_duplex ? FULL_DUPLEX : 0);
}

/* It takes 64 of the PHY's clocks, which is about 50 µs. */
static uint16_t ask_phy(uint32_t command, unsigned phy, unsigned number)
{
    gem->phy = command | phy << 23 | number << 18;
    for (unsigned polls = 0; polls < PHY_POLLS; polls++) {
        if (gem->status & PHY_IDLE)
            return (uint16_t)gem->phy;
    }
    return UINT16_MAX;
}

uint16_t controller_read_phy(unsigned phy, unsigned number) { return ask_phy(PHY_READ, phy, number); }
void controller_write_phy(unsigned phy, unsigned number, uint16_t value)
{
    ask_phy(PHY_WRITE | value, phy, number);
}
