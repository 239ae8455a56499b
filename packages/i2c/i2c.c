/* The part of the driver that is the same for every controller. It has no thread: a caller waits for the
 * interrupts itself, at its own priority and on its own budget. */
#include "bus.h"
#include <package.h>

static patina_device_t device;
static patina_mutex_t mutex;

static bool may_address(unsigned address)
{
    const struct package_access *access = package_access(patina_component_caller());
    for (size_t i = 0; i < access->addresses_count; i++) {
        if ((unsigned)access->addresses[i] == address)
            return true;
    }
    return false;
}

/* A thread that is being killed cannot wait, and so polls. If it broke off, a device could hold the bus. */
bool i2c_await(patina_time_t deadline)
{
    if (patina_time_current() >= deadline)
        return false;
    patina_device_wait_until(&device, deadline);
    return true;
}

int i2c_transfer(unsigned address, const void *sent, size_t sent_length, void *received,
                 size_t received_length)
{
    if (!may_address(address))
        return -EPERM;
    if (sent_length > I2C_MAX_TRANSFER || received_length > I2C_MAX_TRANSFER)
        return -EMSGSIZE;
    patina_mutex_lock(&mutex);
    int error = sent_length || !received_length ? bus_send(address, sent, sent_length, !received_length) : 0;
    if (!error && received_length)
        error = bus_receive(address, received, received_length);
    patina_mutex_unlock(&mutex);
    return error;
}

int patina_init(void)
{
    int error = patina_mutex_create(&mutex, 0);
    if (!error)
        error = patina_device_open(&device, PACKAGE_DEVICE);
    if (!error)
        bus_start(device.registers);
    return error;
}
