#include <blockpoint/device.h>
#include <runtime/runtime.h>
#include <stubs/capmgr.h>
#include <stubs/sched.h>

int patina_device_open(patina_device_t *device, const char *name)
{
    const struct runtime_name *found;
    struct capmgr_mapping mapping;
    int error = name_find(name, KIND_DEVICE, &found);
    if (!error)
        error = store_id(&device->source.id, capmgr_device_open(found->index, &mapping));
    if (error)
        return error;
    check_shared(mapping.address, mapping.bytes);
    device->registers = (volatile void *)mapping.address;
    device->size = mapping.bytes;
    return 0;
}

int patina_device_unmask(const patina_device_t *device) { return sched_device_unmask(device->source.id); }

int patina_device_wait_until(const patina_device_t *device, patina_time_t deadline)
{
    return device_wait(device->source.id, deadline);
}

/* A component with handlers has its own. */
WEAK int patina_device_close(patina_device_t *device) { return capmgr_device_close(device->source.id); }

int patina_device_dma_memory(const patina_device_t *device, patina_dma_memory_t *memory)
{
    struct capmgr_dma dma;
    int error = capmgr_device_dma(device->source.id, &dma);
    if (error)
        return error;
    check_shared(dma.address, dma.bytes);
    *memory = (patina_dma_memory_t){(void *)dma.address, dma.physical, dma.bytes};
    return 0;
}

int patina_device_dma_sync(const patina_device_t *device)
{
    int error = capmgr_device_dma(device->source.id, &(struct capmgr_dma){0});
    return error ? error : (int)system_call0(SLOT_DMA_SYNC);
}
