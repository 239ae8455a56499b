/* The GPIO driver. It touches no pin but at the request of a client with the right to it. */
#include "registers.h"
#include <gpio.h>
#include <package.h>

#define PIN_COUNT 118

enum right { READ, WRITE };

struct grant {
    uint32_t readable[BANK_COUNT], writable[BANK_COUNT];
};

struct place {
    unsigned bank;
    uint32_t bit;
};

static const unsigned first_pin[BANK_COUNT] = {0, 32, 54, 86};
static struct grant grants[PACKAGE_CLIENT_COUNT + 1]; /* The last is for anyone else. */

static patina_device_t device;
static patina_semaphore_t edge_seen[PIN_COUNT];

/* Guards `awaited` and every register that is read and written back. */
static patina_mutex_t mutex;
static uint32_t awaited[BANK_COUNT];

static struct place place_of(unsigned pin)
{
    unsigned bank = BANK_COUNT - 1;
    while (pin < first_pin[bank])
        bank--;
    return (struct place){bank, 1u << (pin - first_pin[bank])};
}

static void add_pins(uint32_t masks[BANK_COUNT], const unsigned *pins, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct place place = place_of(pins[i]);
        masks[place.bank] |= place.bit;
    }
}

/* As masks, so that a check costs the same however many pins a client has. */
static void read_grants(void)
{
    for (unsigned client = 0; client != PACKAGE_CLIENT_COUNT; client++) {
        const struct package_access *access = package_access(package_client(client));
        add_pins(grants[client].writable, access->write, access->write_count);
        add_pins(grants[client].readable, access->write, access->write_count);
        add_pins(grants[client].readable, access->read, access->read_count);
    }
}

/* The one place where a client's pin is checked. */
static int find_pin(unsigned pin, enum right right, struct place *place)
{
    if (pin >= PIN_COUNT)
        return -EINVAL;
    *place = place_of(pin);
    const struct grant *grant = &grants[package_client_index(patina_component_caller())];
    return (right == WRITE ? grant->writable : grant->readable)[place->bank] & place->bit ? 0 : -EPERM;
}

static void set_bits(uint32_t offset, uint32_t bits, bool on)
{
    uint32_t others = register_read(&device, offset) & ~bits;
    register_write(&device, offset, on ? others | bits : others);
}

/* One store, so it needs no lock. */
static void set_level(struct place place, bool level)
{
    unsigned half = place.bit > UINT16_MAX;
    uint32_t bit = place.bit >> (half * 16);
    register_write(&device, MASKED_DATA(place.bank, half), ~bit << 16 | (level ? bit : 0));
}

static void release(unsigned bank, uint32_t bits)
{
    patina_mutex_lock(&mutex);
    set_bits(OUTPUT_ENABLE(bank), bits, false);
    set_bits(DIRECTION(bank), bits, false);
    patina_mutex_unlock(&mutex);
}

int gpio_make_output(unsigned pin, bool level)
{
    struct place place;
    int error = find_pin(pin, WRITE, &place);
    if (error)
        return error;
    patina_mutex_lock(&mutex);
    set_bits(DIRECTION(place.bank), place.bit, true);
    set_level(place, level);
    set_bits(OUTPUT_ENABLE(place.bank), place.bit, true);
    return patina_mutex_unlock(&mutex);
}

int gpio_make_input(unsigned pin)
{
    struct place place;
    int error = find_pin(pin, WRITE, &place);
    if (!error)
        release(place.bank, place.bit);
    return error;
}

int gpio_write(unsigned pin, bool level)
{
    struct place place;
    int error = find_pin(pin, WRITE, &place);
    if (!error)
        set_level(place, level);
    return error;
}

int gpio_read(unsigned pin)
{
    struct place place;
    int error = find_pin(pin, READ, &place);
    return error ? error : (register_read(&device, LEVELS(place.bank)) & place.bit) != 0;
}

static int begin_wait(struct place place, enum gpio_edge edge)
{
    patina_mutex_lock(&mutex);
    bool is_free = !(awaited[place.bank] & place.bit);
    if (is_free) {
        awaited[place.bank] |= place.bit;
        set_bits(INTERRUPT_ON_EDGE(place.bank), place.bit, true);
        set_bits(INTERRUPT_ON_RISE(place.bank), place.bit, edge == GPIO_RISING);
        set_bits(INTERRUPT_ON_BOTH(place.bank), place.bit, edge == GPIO_EITHER);
        register_write(&device, INTERRUPT_STATUS(place.bank), place.bit);
        register_write(&device, INTERRUPT_ENABLE(place.bank), place.bit);
    }
    patina_mutex_unlock(&mutex);
    return is_free ? 0 : -EBUSY;
}

int gpio_wait_until(unsigned pin, enum gpio_edge edge, patina_time_t deadline)
{
    struct place place;
    int error = edge >= GPIO_RISING && edge <= GPIO_EITHER ? find_pin(pin, READ, &place) : -EINVAL;
    if (!error)
        error = begin_wait(place, edge);
    if (error)
        return error;
    error = patina_semaphore_take_until(&edge_seen[pin], deadline);

    patina_mutex_lock(&mutex);
    register_write(&device, INTERRUPT_DISABLE(place.bank), place.bit);
    /* An edge between the time-out and the lock is this wait's, not the next one's. */
    if (patina_semaphore_try_take(&edge_seen[pin]) == 0)
        error = 0;
    awaited[place.bank] &= ~place.bit;
    patina_mutex_unlock(&mutex);
    return error;
}

/* A pin interrupts once for each wait, so one that chatters costs nothing. */
static void wake_waiters(unsigned bank)
{
    uint32_t raised = register_read(&device, INTERRUPT_STATUS(bank));
    raised &= ~register_read(&device, INTERRUPT_MASK(bank));
    register_write(&device, INTERRUPT_DISABLE(bank), raised);
    register_read(&device, INTERRUPT_MASK(bank)); /* The line must drop before the next wait unmasks it. */
    for (; raised; raised &= raised - 1)
        patina_semaphore_give(&edge_seen[first_pin[bank] + (unsigned)__builtin_ctz(raised)]);
}

static int take_interrupts(void *unused)
{
    (void)unused;
    int error;
    while ((error = patina_device_wait_until(&device, PATINA_FOREVER)) == 0) {
        patina_mutex_lock(&mutex);
        for (unsigned bank = 0; bank < BANK_COUNT; bank++)
            wake_waiters(bank);
        patina_mutex_unlock(&mutex);
    }
    return error;
}

/* So that nothing stays switched on by a client that is no longer there to switch it off. */
void patina_client_ended(patina_component_t client)
{
    const struct grant *grant = &grants[package_client_index(client)];
    for (unsigned bank = 0; bank < BANK_COUNT; bank++)
        release(bank, grant->writable[bank]);
}

int patina_init(void)
{
    read_grants();
    int error = patina_mutex_create(&mutex, 0);
    for (unsigned pin = 0; !error && pin < PIN_COUNT; pin++)
        error = patina_semaphore_create(&edge_seen[pin], 0, 1);
    if (!error)
        error = patina_device_open(&device, PACKAGE_DEVICE);
    if (error)
        return error;
    for (unsigned bank = 0; bank < BANK_COUNT; bank++)
        register_write(&device, INTERRUPT_DISABLE(bank), UINT32_MAX);

    patina_thread_t thread;
    patina_thread_params_t params = {.priority = PACKAGE_PRIORITY};
    return patina_thread_create(&thread, take_interrupts, NULL, &params);
}
