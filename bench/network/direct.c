/* In place of the rings and the driver's own component: the stack calls the controller itself. */
#include <controller.h>
#include <link.h>
#include <package.h>
#include <phy.h>
#include <stack.h>

#define LINK_INTERVAL PATINA_MS(250)

static patina_device_t device;
static uint32_t outgoing[LINK_FRAME_BYTES / 4];
static bool has_more, has_unsent, has_link;
static patina_time_t link_due;

/* The script gives this name to patina_component_caller(), as no call crosses. */
patina_component_t only_client(void) { return package_client(0); }

bool link_exists(void) { return true; }

int link_open(uint8_t mac[6])
{
    int error = patina_device_open(&device, DEVICE);
    if (!error)
        error = controller_reset(&device, mac);
    if (!error)
        error = phy_start(1000);
    if (!error)
        controller_start(mac);
    return error;
}

int link_wait(void)
{
    if (has_more)
        return has_link;
    bool is_due = patina_device_wait_until(&device, link_due) == -ETIMEDOUT;
    stack_lock();
    controller_acknowledge();
    if (is_due) {
        has_link = phy_has_link();
        link_due = patina_time_current() + LINK_INTERVAL;
    }
    return stack_unlock(has_link);
}

size_t link_receive(void *frame)
{
    size_t length = controller_receive(frame);
    has_more = length > 0;
    return has_more ? ETHERNET_PAD + length : 0;
}

void *link_next_frame(void) { return outgoing; }

void link_send(size_t length)
{
    while (!controller_send((uint8_t *)outgoing, length - ETHERNET_PAD))
        controller_flush();
    has_unsent = true;
}

void link_flush(void)
{
    if (has_unsent)
        controller_flush();
    has_unsent = false;
}
