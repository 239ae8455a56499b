/* A device's registers and interrupt, for its one driver. All under the driver's lock. */
#include "manager.h"
#include <stubs/sources.h>

static int open_device(struct client *client, struct device *device, uint32_t index)
{
    if (device->handle.owner)
        return -EBUSY;
    device->extent = window_insert(client, device->physical,
                                   (device->bytes + PATINA_PAGE_SIZE - 1) / PATINA_PAGE_SIZE, EXTENT_DEVICE);
    if (!device->extent)
        return -ENOMEM;
    for (uint32_t offset = 0; offset < device->bytes; offset += PATINA_PAGE_SIZE)
        map_page(client, device->extent->address + offset, SLOT_DEVICES, device->physical + offset,
                 ACCESS_WRITE);
    handle_issue(&capmgr_plan.devices, index, device->driver);
    require(sched_bind(device->handle.id, device->driver) == 0);
    return (int)device->handle.id;
}

int capmgr_device_open(uint32_t index, struct capmgr_mapping *mapping)
{
    struct client *client = client_at(caller_domain());
    struct device *device = handle_at(&capmgr_plan.devices, index);
    if (index >= capmgr_plan.device_count)
        return -ENOENT;
    if (device->driver != caller_domain())
        return -EPERM;
    lock(&client->lock);
    int result = open_device(client, device, index);
    if (result > 0)
        *mapping = (struct capmgr_mapping){device->extent->address, device->bytes};
    unlock(&client->lock);
    return result;
}

static int close_device(uint32_t id, uint32_t domain)
{
    struct client *client = client_at(domain);
    lock(&client->lock);
    struct device *device = handle_find(&capmgr_plan.devices, id, domain);
    if (device) {
        device->handle.owner = 0;
        sched_unbind(id);
        window_remove(client, device->extent);
    }
    unlock(&client->lock);
    return device ? 0 : -EBADF;
}

int capmgr_device_close(uint32_t id) { return close_device(id, caller_domain()); }

/* The constructor has mapped it for good. */
int capmgr_device_dma(uint32_t id, struct capmgr_dma *dma)
{
    const struct device *device = handle_find(&capmgr_plan.devices, id, caller_domain());
    if (!device)
        return -EBADF;
    *dma = (struct capmgr_dma){device->dma_address, device->dma_physical, device->dma_bytes};
    return device->dma_bytes > 0 ? 0 : -EPERM;
}

void devices_drop(uint32_t domain)
{
    for (uint32_t index = 0; index < capmgr_plan.device_count; index++) {
        const struct device *device = handle_at(&capmgr_plan.devices, index);
        if (device->driver == domain)
            close_device(device->handle.id, domain);
    }
}
