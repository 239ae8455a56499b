/* One register with a bit for each LED. The driver has no thread, and takes no lock. */
#include <leds.h>
#include <package.h>
#include <patina.h>
#include <stdatomic.h>

static volatile uint32_t *lit;
static atomic_uint wanted;

int patina_init(void)
{
    patina_device_t device;
    int error = patina_device_open(&device, PACKAGE_DEVICE);
    if (error)
        return error;
    lit = device.registers;
    *lit = 0;
    return 0;
}

int leds_set(unsigned led, bool on)
{
    if (led >= LED_COUNT)
        return -EINVAL;
    if (on)
        atomic_fetch_or_explicit(&wanted, 1u << led, memory_order_relaxed);
    else
        atomic_fetch_and_explicit(&wanted, ~(1u << led), memory_order_relaxed);
    /* A caller that was preempted before its store would undo another's. It then stores again. */
    for (unsigned stored = ~0u, now; (now = atomic_load_explicit(&wanted, memory_order_relaxed)) != stored;)
        *lit = stored = now;
    return 0;
}

int leds_get(unsigned led) { return led < LED_COUNT ? (int)(*lit >> led & 1) : -EINVAL; }
