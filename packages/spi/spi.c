/* The part of the driver that is the same for every controller. It has no thread: a caller moves its own
 * bytes, at its own priority and on its own budget. */
#include "bus.h"
#include <package.h>

#if !USES_GPIO_H
#error "the package spi drives its chip selects through gpio: add that to its `uses`"
#endif
#include <gpio.h>

static patina_mutex_t mutex;

static bool may_select(const struct package_access *access, unsigned select)
{
    for (size_t i = 0; i < access->selects_count; i++) {
        if (access->selects[i] == select)
            return true;
    }
    return false;
}

static int exchange_while_selected(unsigned select, uint8_t *bytes, size_t length)
{
    int error = gpio_write(select, false);
    if (!error)
        error = bus_exchange(bytes, length);
    int deselected = gpio_write(select, true);
    return error ? error : deselected;
}

int spi_exchange(unsigned select, void *bytes, size_t length)
{
    const struct package_access *access = package_access(patina_component_caller());
    if (!may_select(access, select))
        return -EPERM;
    if (length > SPI_MAX_EXCHANGE)
        return -EMSGSIZE;
    patina_mutex_lock(&mutex);
    int error = bus_configure((unsigned)access->mode, (uint32_t)access->hz);
    if (!error)
        error = exchange_while_selected(select, bytes, length);
    patina_mutex_unlock(&mutex);
    return error;
}

static int deselect_all(const struct package_access *access)
{
    for (size_t i = 0; i < access->selects_count; i++) {
        int error = gpio_make_output(access->selects[i], true);
        if (error) {
            patina_log(PATINA_LOG_ERROR, "select %u: %s", access->selects[i],
                       error == -EPERM ? "add it to access.gpio.write" : "gpio cannot drive it");
            return error;
        }
    }
    return 0;
}

int patina_init(void)
{
    patina_device_t device;
    int error = patina_mutex_create(&mutex, 0);
    for (unsigned client = 0; !error && client != PACKAGE_CLIENT_COUNT; client++)
        error = deselect_all(package_access(package_client(client)));
    if (!error)
        error = patina_device_open(&device, PACKAGE_DEVICE);
    if (!error)
        bus_start(device.registers);
    return error;
}
