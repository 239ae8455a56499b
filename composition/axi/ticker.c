#include <patina.h>
#include <stdio.h>

#define TICKS_PER_SECOND 10

struct axi_timer {
    volatile uint32_t control, load, count;
};

enum {
    COUNT_DOWN = 1 << 1,
    RELOAD = 1 << 4,
    LOAD_NOW = 1 << 5,
    INTERRUPTS = 1 << 6,
    RUN = 1 << 7,
    EXPIRED = 1 << 8, /* writing 1 clears it */
    TICKING = COUNT_DOWN | RELOAD | INTERRUPTS | RUN,
};

int main(void)
{
    patina_device_t device;
    if (patina_device_open(&device, "timer") != 0)
        return 1;
    struct axi_timer *timer = (struct axi_timer *)device.registers;

    uint32_t load = AXI_CLOCK_HZ / TICKS_PER_SECOND - 2; /* reloading takes two cycles */
    timer->load = load;
    if (timer->load != load) {
        puts("no AXI Timer answers: this example needs a board and its bitstream");
        return 0;
    }
    timer->control = LOAD_NOW | EXPIRED;
    timer->control = TICKING;

    int error = 0;
    for (unsigned tick = 1; !error && tick <= TICKS_PER_SECOND; tick++) {
        error = patina_device_wait_until(&device, patina_time_current() + PATINA_MS(1000));
        unsigned long latency = load - timer->count;
        timer->control = TICKING | EXPIRED;
        (void)timer->control; /* Only now has the line dropped, so that the next wait may unmask it. */
        if (error)
            puts("no interrupt came: is the timer wired to IRQ_F2P[0]?");
        else
            printf("tick %u, taken after %lu cycles\n", tick, latency);
    }
    timer->control = EXPIRED;
    return error ? 1 : 0;
}
