/* The part of the driver that is the same for every UART. Callers move bytes as far as they can
 * themselves, and one thread does so on interrupts. */
#include "port.h"
#include <package.h>

/* What a caller can wait for. */
enum condition { READABLE, WRITABLE, DRAINED, CONDITION_COUNT };

struct buffer {
    uint32_t added, taken; /* Both run freely. */
    uint8_t bytes[OPTION_BUFFER];
};

static patina_device_t device;
/* Given whenever the condition is seen to hold. A waiter that leaves looks again, and so wakes the next. */
static patina_semaphore_t may_hold[CONDITION_COUNT];

/* Guards the port and all below. */
static patina_mutex_t mutex;
static struct buffer input, output;
static struct uart_errors seen;

static uint32_t used(const struct buffer *buffer) { return buffer->added - buffer->taken; }
static uint32_t room(const struct buffer *buffer) { return OPTION_BUFFER - used(buffer); }
static void add(struct buffer *to, uint8_t byte) { to->bytes[to->added++ % OPTION_BUFFER] = byte; }
static uint8_t take(struct buffer *from) { return from->bytes[from->taken++ % OPTION_BUFFER]; }

static bool holds(enum condition condition)
{
    switch (condition) {
    case READABLE:
        return used(&input) > 0;
    case WRITABLE: /* for any length, so that short writes cannot starve a long one */
        return room(&output) >= UART_MAX_WRITE;
    default:
        return used(&output) == 0 && port_is_drained();
    }
}

/* By turns, so that a long write cannot make the receiver overrun. */
static void move_bytes(void)
{
    bool receives, sends;
    do {
        receives = room(&input) > 0 && port_has_byte();
        if (receives)
            add(&input, port_get());
        sends = used(&output) > 0 && port_has_room();
        if (sends)
            port_put(take(&output));
    } while (receives || sends);
}

/* Interrupts mark events, not states. They are cleared before the FIFOs are looked at, so whatever
 * this misses raises a new one. */
static void serve_and_unlock(void)
{
    port_take_events(&seen);
    move_bytes();
    port_listen(room(&input) > 0, !holds(DRAINED));
    for (enum condition condition = 0; condition < CONDITION_COUNT; condition++) {
        if (holds(condition))
            patina_semaphore_give(&may_hold[condition]);
    }
    patina_mutex_unlock(&mutex);
}

/* Returns 0 with the mutex held, or an error without it. */
static int lock_when(enum condition condition, patina_time_t deadline)
{
    for (;;) {
        patina_mutex_lock(&mutex);
        move_bytes();
        if (holds(condition))
            return 0;
        serve_and_unlock();
        int error = patina_semaphore_take_until(&may_hold[condition], deadline);
        if (error)
            return error;
    }
}

int uart_read(void *buffer, size_t capacity, patina_time_t deadline)
{
    int error = capacity > 0 ? lock_when(READABLE, deadline) : -EINVAL;
    if (error)
        return error;
    size_t length = 0;
    while (length < capacity && used(&input) > 0)
        ((uint8_t *)buffer)[length++] = take(&input);
    serve_and_unlock();
    return (int)length;
}

int uart_write(const void *bytes, size_t length, patina_time_t deadline)
{
    int error = length <= UART_MAX_WRITE ? lock_when(WRITABLE, deadline) : -EMSGSIZE;
    if (error)
        return error;
    for (size_t i = 0; i < length; i++)
        add(&output, ((const uint8_t *)bytes)[i]);
    serve_and_unlock();
    return (int)length;
}

int uart_drain(patina_time_t deadline)
{
    int error = lock_when(DRAINED, deadline);
    if (!error)
        serve_and_unlock();
    return error;
}

int uart_get_errors(struct uart_errors *errors)
{
    patina_mutex_lock(&mutex);
    serve_and_unlock();
    patina_mutex_lock(&mutex);
    *errors = seen;
    return patina_mutex_unlock(&mutex);
}

int uart_set_loopback(bool on)
{
    patina_mutex_lock(&mutex);
    port_set_loopback(on);
    serve_and_unlock();
    return 0;
}

static int take_interrupts(void *unused)
{
    (void)unused;
    int error;
    do {
        patina_mutex_lock(&mutex);
        serve_and_unlock();
        error = patina_device_wait_until(&device, PATINA_FOREVER);
    } while (!error);
    return error;
}

int patina_init(void)
{
    int error = patina_mutex_create(&mutex, 0);
    for (enum condition condition = 0; !error && condition < CONDITION_COUNT; condition++)
        error = patina_semaphore_create(&may_hold[condition], 0, 1);
    if (!error)
        error = patina_device_open(&device, PACKAGE_DEVICE);
    if (error)
        return error;
    port_start(device.registers);

    patina_thread_t thread;
    patina_thread_params_t params = {.priority = PACKAGE_PRIORITY};
    return patina_thread_create(&thread, take_interrupts, NULL, &params);
}
