/* For a component with `handlers`. The translator holds it to the script. Whether a device is open is seen to
 * here, since a component that skipped this would reach only what it may open. */
#include <bpfmgr/bpfmgr.h>
#include <string.h>
#include <stubs/capmgr.h>

static bool is_open(const patina_device_t *device)
{
    return capmgr_device_dma(device->source.id, &(struct capmgr_dma){0}) != -EBADF;
}

static int send_program(uint32_t device, const char *program, size_t size)
{
    int count = 1;
    for (size_t sent = 0; count > 0 && sent < size; sent += (size_t)count)
        count = bpfmgr_write(device, sent, program + sent, size - sent);
    return count < 0 ? count : 0;
}

int patina_handler_attach(patina_handler_t *handler, const patina_device_t *device,
                          const patina_device_t *other, const void *program, size_t size)
{
    struct bpfmgr_verdict verdict;
    if (!handler || !device || (!program && size > 0))
        return -EINVAL;
    if (!is_open(device) || (other && !is_open(other)))
        return -EBADF;
    int error = send_program(device->source.id, program, size);
    if (error || (error = bpfmgr_attach(device->source.id, other ? other->source.id : 0, size, &verdict)))
        return error;
    if (!verdict.error) /* After a refusal, it may still describe the earlier program. */
        handler->state = (volatile void *)verdict.state;
    handler->cost = verdict.cost;
    handler->refused_at = verdict.refused_at;
    memcpy(handler->reason, verdict.reason, sizeof handler->reason);
    return verdict.error;
}

int patina_handler_detach(const patina_device_t *device)
{
    return !device ? -EINVAL : is_open(device) ? bpfmgr_detach(device->source.id) : -EBADF;
}

int patina_device_close(patina_device_t *device)
{
    if (is_open(device))
        bpfmgr_closing(device->source.id);
    return capmgr_device_close(device->source.id);
}
