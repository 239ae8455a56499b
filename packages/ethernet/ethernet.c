/* Moves frames between the client's rings and the controller. It never looks into one. */
#include "controller.h"
#include "phy.h"
#include <package.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(PACKAGE_CLIENT_COUNT <= 1, "only one component can use an Ethernet driver");

#define SHORTEST_FRAME 14
/* Boards do not wire the PHY's interrupt. */
#define LINK_INTERVAL PATINA_MS(250)

static patina_device_t device;
static struct ethernet_port port;
static struct ethernet_rings *rings;

/* Guards the controller and all below. */
static patina_mutex_t mutex;
static unsigned next_received, next_to_send;
static bool is_attached, is_congested, has_link;
static patina_time_t link_due;

/* Gives whether there are frames for the client. */
static bool move_in(void)
{
    for (unsigned moved = 0; moved < ETHERNET_RING_SLOTS; moved++) {
        struct ethernet_slot *slot = &rings->received[next_received];
        if (__atomic_load_n(&slot->length, __ATOMIC_ACQUIRE))
            break;
        size_t length = controller_receive(slot->bytes);
        if (!length)
            return moved > 0;
        __atomic_store_n(&slot->length, length, __ATOMIC_RELEASE);
        next_received = (next_received + 1) % ETHERNET_RING_SLOTS;
    }
    return true;
}

static bool move_out(void)
{
    unsigned moved = 0;
    for (is_congested = false; moved < ETHERNET_RING_SLOTS; moved++) {
        struct ethernet_slot *slot = &rings->to_send[next_to_send];
        uint32_t length = __atomic_load_n(&slot->length, __ATOMIC_ACQUIRE);
        is_congested =
            length >= SHORTEST_FRAME && length <= ETHERNET_MAX_FRAME && !controller_send(slot->bytes, length);
        if (!length || is_congested)
            break;
        __atomic_store_n(&slot->length, 0, __ATOMIC_RELEASE);
        next_to_send = (next_to_send + 1) % ETHERNET_RING_SLOTS;
    }
    if (moved)
        controller_flush();
    return moved > 0;
}

static bool link_has_changed(void)
{
    patina_time_t now = patina_time_current();
    if (now < link_due)
        return false;
    link_due = now + LINK_INTERVAL;
    bool had_link = has_link;
    has_link = phy_has_link();
    return has_link != had_link;
}

int ethernet_attach(struct ethernet_port *to)
{
    patina_mutex_lock(&mutex);
    for (unsigned i = 0; i < ETHERNET_RING_SLOTS; i++)
        rings->received[i].length = rings->to_send[i].length = 0;
    next_received = next_to_send = 0;
    is_attached = true;
    has_link = false;
    link_due = 0;
    patina_mutex_unlock(&mutex);
    *to = port;
    return patina_mem_shared_share(port.rings, patina_component_caller(), PATINA_READ | PATINA_WRITE);
}

int ethernet_send(void)
{
    if (!is_attached)
        return -ENOTCONN;
    patina_mutex_lock(&mutex);
    move_out();
    return patina_mutex_unlock(&mutex);
}

int ethernet_wait(void)
{
    int error = is_attached ? 0 : -ENOTCONN;
    while (!error || error == -ETIMEDOUT) {
        patina_mutex_lock(&mutex);
        controller_acknowledge();
        bool has_news = is_congested && move_out();
        has_news |= move_in();
        has_news |= link_has_changed();
        patina_time_t deadline = link_due;
        patina_mutex_unlock(&mutex);
        if (has_news)
            return has_link;
        error = patina_device_wait_until(&device, deadline);
    }
    return error;
}

static void choose_address(uint8_t mac[6])
{
    static const uint8_t none[6], fallback[6] = {2, 0, 0, 0, 0, 1};
    if (strcmp(OPTION_MAC, "board") != 0) {
        for (size_t i = 0; i < sizeof none; i++)
            mac[i] = (uint8_t)strtoul(&OPTION_MAC[3 * i], NULL, 16);
    } else if (mac[0] & 1 || memcmp(mac, none, sizeof none) == 0) {
        memcpy(mac, fallback, sizeof fallback);
    }
}

int patina_init(void)
{
    int error = patina_mutex_create(&mutex, 0);
    if (!error)
        error = patina_mem_shared_create_anon(&port.rings,
                                              (sizeof *rings + PATINA_PAGE_SIZE - 1) / PATINA_PAGE_SIZE);
    if (!error)
        error = patina_mem_shared_map_anon(port.rings, (void **)&rings, NULL);
    if (!error)
        error = patina_device_open(&device, PACKAGE_DEVICE);
    if (!error)
        error = controller_reset(&device, port.mac);
    if (!error)
        error = phy_start(OPTION_SPEED);
    if (error == -ENODEV)
        patina_log(PATINA_LOG_ERROR, "the controller or its PHY does not answer");
    if (error)
        return error;
    choose_address(port.mac);
    controller_start(port.mac);
    return 0;
}
